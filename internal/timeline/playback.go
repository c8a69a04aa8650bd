package timeline

// Playback is a client as the render system drives it, once in each frame.
type Playback interface {
	// Advance moves the playhead and the streams. It calls nothing of the game's.
	Advance()
	// FireEvents fires the events that the playhead has reached.
	FireEvents()
}
