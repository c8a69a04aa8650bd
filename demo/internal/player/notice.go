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

// Notice returns what there is to say at this moment.
func (p *Player) Notice() Notice {
	status := p.Conn.Status()
	joined := status.Snapshots > 0
	own, known := p.Own.State()

	switch {
	case status.State == online.Closed:
		return Notice{"Disconnected", status.Err.Error() + ". Start the demo again to rejoin."}
	case errors.Is(status.Err, online.ErrFull), errors.Is(status.Err, online.ErrDraining):
		return Notice{"The server is taking no more players", "You will join when there is room."}
	case !joined && status.Err != nil && !unanswered(status.Err):
		return Notice{"Cannot connect", status.Err.Error()}
	case !joined && status.Err == nil && time.Since(p.started) < mostFirstWait:
		return Notice{Title: "Connecting…"}
	case !joined || p.Timeline.Stats().Silence > mostSilence:
		return Notice{"The server is not answering", "It may have been stopped. You will join when it is back."}
	case known && !own.Alive():
		return Notice{Title: "Respawning…"}
	}
	return Notice{}
}

func unanswered(err error) bool {
	return errors.Is(err, transport.ErrNoAnswer) || errors.Is(err, online.ErrTimeout)
}
