package timeline

// Playback is a client as packages systems and online drive it.
type Playback interface {
	// Advance moves the playhead and the streams. It calls nothing of the game's.
	Advance()
	// FireEvents fires the events that the playhead has reached.
	FireEvents()
	// BeginConnection is Reset for a transport that knows its connections: until the
	// next Reset, every stamp and event is sound, of one clock, and not a repeat.
	BeginConnection()
	// ChangeScene forgets every entity and prediction, but keeps the clock and the waiting events.
	ChangeScene()
}
