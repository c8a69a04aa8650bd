package netclient

import "time"

// View is what a stream drew in one frame. Sent along with an input, it lets
// the server rewind to the same picture. It is not exact for another stream
// that has a position.
type View struct {
	// Time is the server time drawn.
	Time time.Duration
	// From and To are the times of the two snapshots used. They are equal when
	// one was held, and both before Time when the picture was extrapolated.
	// A View with both zero claims a bare time.
	From, To time.Duration
	// Detail is the rest of what the server needs to redraw curves and guesses.
	// Send it as it is. It is all zero for a stream without a position, and only
	// a few of its bytes change from one frame to the next.
	Detail [96]byte
}
