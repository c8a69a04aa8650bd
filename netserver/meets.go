package netserver

// Meets returns how far along a ray a body begins, as [Rewind.AlongRay] finds it.
// With it, a client's step tests a shot by the same arithmetic as the server.
func Meets[B Circle | Box](ray Ray, body B) (distance float64, ok bool) {
	ray, ok = ray.unit()
	if !ok {
		return 0, false
	}
	if circle, round := any(body).(Circle); round {
		return ray.meets(circle.shape())
	}
	return ray.meets(any(body).(Box).shape())
}
