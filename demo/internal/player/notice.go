package player

import (
	"errors"
	"time"

	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const (
	// mostSilence is far longer than any simulated link stalls, and far shorter than the connection's timeout.
	mostSilence = time.Second
	// mostFirstWait allows for a handshake over a bad link, and for a transport that fails.
	mostFirstWait = 4 * time.Second
)

// Notice says in plain words why the player cannot play. It is zero if they can.
type Notice struct {
	Title  string
	Detail string // if something has gone wrong
}

// Notice times the server's silence, so call it in every frame.
func (p *Player) Notice() Notice {
	status, now := p.Conn.Status(), time.Now()
	if p.heard.IsZero() || status.Snapshots != p.snapshots {
		p.heard, p.snapshots = now, status.Snapshots
	}
	silence, joined := now.Sub(p.heard), status.Snapshots > 0
	own, known := p.Own.State()

	switch {
	case status.State == online.Closed:
		return Notice{"Disconnected", status.Err.Error() + ". Start the demo again to rejoin."}
	case errors.Is(status.Err, online.ErrFull):
		return Notice{"The server is full", "You will join when there is room."}
	case !joined && status.Err != nil && !unanswered(status.Err):
		return Notice{"Cannot connect", status.Err.Error()}
	case !joined && status.Err == nil && silence < mostFirstWait:
		return Notice{Title: "Connecting…"}
	case !joined || silence > mostSilence:
		return Notice{"The server is not answering", "It may have been stopped. You will join when it is back."}
	case known && !own.Alive():
		return Notice{Title: "Respawning…"}
	}
	return Notice{}
}

func unanswered(err error) bool {
	return errors.Is(err, transport.ErrNoAnswer) || errors.Is(err, online.ErrTimeout)
}
