package player

import (
	"errors"
	"strings"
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

// NoWebTransport is the title of the notice that the server can be reached, but not over WebTransport.
const NoWebTransport = "WebTransport cannot connect"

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
	case !joined && onlyWebTransportFailed(status.Err):
		return Notice{NoWebTransport, "It needs UDP, which this network may block, and a browser that has it. Leave the transport unset to play over WebSocket."}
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

// onlyWebTransportFailed goes by the error of a dial, which names each kind that it tried.
func onlyWebTransportFailed(err error) bool {
	tried := func(kind transport.Kind) bool { return strings.Contains(err.Error(), string(kind)+": ") }
	return err != nil && !errors.Is(err, transport.ErrCertificate) && tried(transport.KindWebTransport) && !tried(transport.KindWebSocket)
}
