package netclient

import "github.com/netlerp/netlerp/internal/motion"

// SetPosition tells a stream where its state keeps a position:
//
//	netclient.SetPosition(ships, func(s *Ship) (x, y *float64) { return &s.Pos.X, &s.Pos.Y })
//
// The position is then drawn on curves through the snapshots, and guessed past
// the newest. Each snapshot grades those guesses, and the client draws as near
// the present as they allow, by [Config.Price] and within [Config.MaxGuess].
// The other fields are never guessed: the blend function draws them at the
// ordinary delay. A server that rewinds the stream needs netserver.SetPosition.
//
// A guess can pass through a floor or a wall. A game that has those must give
// [Physics.Slide], or forbid guessing with a negative MaxGuess.
//
// position must only return the addresses of two fields that s itself holds,
// not ones behind a pointer. Nil takes the position away. Call SetPosition on
// the game's goroutine.
//
// A client has one playhead, so it guesses only while each of its streams that
// blends has a position. [Stats.NoPosition] counts those that lack one.
func SetPosition[S any, F ~float32 | ~float64](s *Stream[S], position func(s *S) (x, y *F)) {
	s.client.lock()
	defer s.client.mu.Unlock()
	s.shared.Position = motion.NewPosition(position)
	s.followPositions()
}

// UsePositions switches off, or on again, what [SetPosition] began on each of
// the client's streams, so that a player can compare. A rewinding server learns
// of it from the [View]. Call it on the game's goroutine.
func (c *Client) UsePositions(on bool) {
	c.lock()
	defer c.mu.Unlock()
	c.straight = !on
	for _, s := range c.streams {
		s.followPositions()
	}
}

// followPositions gives the picture the position that is to be used.
func (s *Stream[S]) followPositions() {
	wanted := s.shared.Position
	if s.client.straight {
		wanted = nil
	}
	s.player.SetPosition(wanted)
}
