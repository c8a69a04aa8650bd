package transport

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"syscall/js"
)

const (
	normalClosure   = 1000
	abnormalClosure = 1006 // what the browser reports if no close frame came
)

// A webSocket is the rawConn for the browser's WebSocket. That of
// coder/websocket queues without limit.
type webSocket struct {
	socket   js.Value
	handlers map[string]js.Func
	inbox    *inbox
	closed   chan struct{} // by the browser
}

func (d *dialer) openWebSocket(ctx context.Context) (rawConn, error) {
	socket, err := construct("WebSocket", d.addr.url("ws", connectPath))
	if err != nil {
		return nil, err
	}
	socket.Set("binaryType", "arraybuffer")
	w := &webSocket{socket: socket, handlers: map[string]js.Func{}, inbox: newInbox(), closed: make(chan struct{})}
	opened := make(chan struct{})
	w.handle("onopen", func(js.Value) { close(opened) })
	w.handle("onmessage", w.onMessage)
	w.handle("onclose", w.onClose)

	select {
	case <-opened:
	case <-w.closed:
		_, err = d.fetchPin(ctx) // tells a stopped server from a refused origin
		err = cmp.Or(err, errHandshake)
	case <-ctx.Done():
		err = markTimeout(ctx.Err())
	}
	if !isClosed(opened) {
		w.abort("")
		return nil, err
	}
	return w, nil
}

func (w *webSocket) handle(name string, handler func(event js.Value)) {
	w.handlers[name] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		handler(args[0])
		return nil
	})
	w.socket.Set(name, w.handlers[name])
}

func (w *webSocket) onMessage(event js.Value) {
	data := event.Get("data")
	if data.Type() == js.TypeString {
		w.inbox.put([]byte(data.String()))
		return
	}
	w.inbox.put(fromJS(uint8Array.New(data)))
}

func (w *webSocket) onClose(event js.Value) {
	defer close(w.closed)
	if code := event.Get("code").Int(); code == abnormalClosure {
		w.inbox.close(fmt.Errorf("close code %d", code))
		return
	}
	w.inbox.close(&ClosedError{Reason: event.Get("reason").String()})
}

func (w *webSocket) read() ([]byte, error) { return w.inbox.take(context.Background()) }

// write drops what the browser would queue without limit: no event says when
// there is room again.
func (w *webSocket) write(msg []byte) {
	const stateOpen = 1
	if w.socket.Get("readyState").Int() == stateOpen && w.socket.Get("bufferedAmount").Int() < sendBuffer {
		w.socket.Call("send", toJS(msg))
	}
}

// closeGracefully leaves the waiting to the browser.
func (w *webSocket) closeGracefully(reason string) { w.socket.Call("close", normalClosure, reason) }

func (w *webSocket) abort(reason string) {
	w.closeGracefully(reason)
	w.inbox.close(net.ErrClosed)
	for name, handler := range w.handlers {
		w.socket.Set(name, js.Null())
		handler.Release()
	}
	clear(w.handlers)
}
