package netclient

// RoundInputs tells the predictors of a stream that inputs of type I are
// rounded on their way to the server. They then step with round(input), as the
// server will. Rounding twice must be the same as rounding once. Package online
// calls it by itself, for an input with a round tag.
func RoundInputs[S, I any](s *Stream[S], round func(I) I) {
	s.roundings = append(s.roundings, round)
}

// rounded returns an input as the server will decode it.
func rounded[S, I any](s *Stream[S], input I) I {
	for i := len(s.roundings) - 1; i >= 0; i-- {
		if round, ok := s.roundings[i].(func(I) I); ok {
			return round(input)
		}
	}
	return input
}
