package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/claim"
	"github.com/netlerp/netlerp/internal/playback"
)

// View is what a stream drew in one frame. Sent along with an input, it lets
// the server rewind to the same picture, of that stream and of the client's
// others that come in the same packets.
type View struct {
	// Time is the server time drawn.
	Time time.Duration
	// From and To are the times of the two snapshots used. They are equal when
	// one was held, and both before Time when the picture was extrapolated.
	// A View with both zero claims a bare time.
	From, To time.Duration
	// Detail is the rest of what the server needs to redraw curves and guesses.
	// Send it as it is. It is all zero if no stream has a position, and only
	// a few of its bytes change from one frame to the next.
	Detail [96]byte `json:",omitzero" netlerp:"added"`
}

// View returns what the last frame drew of this stream, or zero if nothing.
func (s *Stream[S]) View() View {
	s.client.lock()
	defer s.client.mu.Unlock()
	own := s.span()
	view := View{Time: own.Time, From: own.From, To: own.To, Detail: own.Detail}
	if bare := view.From == 0 && view.To == 0; bare || s.slow() {
		return view
	}
	// The server cannot tell which stream a claim is of, so it must be true of each.
	for _, other := range s.client.streams {
		if other != stream(s) && !other.slow() {
			claim.Extend(&view.Detail, other.span().Detail, view.Time)
		}
	}
	return view
}

func (s *Stream[S]) span() playback.Span { return s.player.Span() }
