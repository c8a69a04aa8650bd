package motion

// slide returns where a body ends up that moves on from a free place, as far as the level
// lets it. It neither asks the game for a place that is not a number, nor takes one for an answer.
func (s *Sampler[S]) slide(body *S, from, by Vec) Vec {
	to := from.add(by)
	if s.Physics.Slide == nil || to == from || !to.usable() {
		return to
	}
	s.setEnds(body, from, to)
	s.scratch = s.Physics.Slide(s.ends[0], s.ends[1])
	if reached := s.Position.Get(&s.scratch); reached.usable() {
		return reached
	}
	return to
}
