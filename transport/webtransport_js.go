package transport

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"syscall/js"
)

// outgoingDatagrams is how many may wait to be sent, as in quic-go.
const outgoingDatagrams = 32

// A webTransport is the rawConn for the browser's WebTransport.
type webTransport struct {
	session, reader, writer js.Value

	open context.Context
	shut context.CancelFunc
}

func (d *dialer) openWebTransport(ctx context.Context, pin []byte) (rawConn, error) {
	addr, options := d.addr, map[string]any{}
	if pin != nil {
		options["serverCertificateHashes"] = []any{map[string]any{"algorithm": "sha-256", "value": toJS(pin)}}
		if strings.EqualFold(addr.host, "localhost") {
			addr.host = "127.0.0.1" // where Listen binds it; Chromium would try ::1 alone
		}
	}
	session, err := construct("WebTransport", addr.webTransportURL(), options)
	if err != nil {
		return nil, err
	}
	// An unhandled rejection would be logged as the page's own fault.
	session.Get("closed").Call("catch", js.Global().Get("Boolean"))
	w := &webTransport{session: session}
	w.open, w.shut = context.WithCancel(context.Background())

	// Chromium keeps one datagram unless told otherwise. Each limit has had two names.
	datagrams := session.Get("datagrams")
	datagrams.Set("incomingMaxBufferedDatagrams", maxQueue)
	datagrams.Set("incomingHighWaterMark", maxQueue)
	datagrams.Set("outgoingMaxBufferedDatagrams", outgoingDatagrams)
	datagrams.Set("outgoingHighWaterMark", outgoingDatagrams)
	writable := datagrams.Get("writable")
	if writable.IsUndefined() {
		writable = datagrams.Call("createWritable")
	}
	w.reader, w.writer = datagrams.Get("readable").Call("getReader"), writable.Call("getWriter")

	if _, err := await(ctx, session.Get("ready")); err != nil {
		w.abort("")
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", errHandshake, err))
	}
	return w, nil
}

func (w *webTransport) read() ([]byte, error) {
	next, err := await(w.open, w.reader.Call("read"))
	if err == nil && !next.Get("done").Bool() {
		return fromJS(next.Get("value")), nil
	}
	info, err := await(w.open, w.session.Get("closed"))
	if err != nil {
		return nil, err
	}
	closed := &ClosedError{}
	if reason := info.Get("reason"); reason.Truthy() {
		closed.Reason = reason.String()
	}
	return nil, closed
}

func (w *webTransport) write(msg []byte) { _, _ = await(w.open, w.writer.Call("write", toJS(msg))) }

// goodbye leaves the waiting to the browser.
func (w *webTransport) closeGracefully(reason string) {
	w.session.Call("close", map[string]any{"reason": reason})
}

func (w *webTransport) abort(reason string) {
	w.closeGracefully(reason)
	w.shut()
}
