package game

// These functions move nothing in the game. They let a client draw an entity
// past its newest snapshot, and never inside the level.

func (p Player) slide(to Player) Player {
	box := sweep(p.Box(), to.X-p.X, to.Y-p.Y)
	to.X, to.Y = box.X+PlayerWidth/2, box.Y+PlayerHeight
	return to
}

func (b Ball) slide(to Ball) Ball {
	box := sweep(b.box(), to.X-b.X, to.Y-b.Y)
	to.X, to.Y = box.X+BallRadius, box.Y+BallRadius
	return to
}

// guess is a tick in which the player keeps going, and any lift stays underfoot.
func (p Player) guess() Player {
	lift := Lift{X: -Width}
	if p.Riding {
		lift.X = p.X - LiftWidth/2
	}
	return p.Step(Controls{Move: p.Move}, lift)
}

// guess is a tick in which the star stops at a wall, until a snapshot removes it.
func (s Star) guess() Star {
	if next, flying := s.Step(); flying {
		return next
	}
	return s
}
