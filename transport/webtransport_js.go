package transport

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"syscall/js"
	"time"
)

const (
	// outgoingDatagrams is how many may wait to be sent, as in quic-go.
	outgoingDatagrams = 32

	// For this long after a session opens, a datagram waits for the browser's size limit to rise.
	sizeLimitWait = 5 * time.Second
	sizeLimitPoll = 5 * time.Millisecond
)

// A webTransport is the rawConn for the browser's WebTransport.
type webTransport struct {
	session, reader, writer js.Value

	openedAt time.Time

	ctx    context.Context // ends with abort
	cancel context.CancelFunc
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
	w := &webTransport{session: session}
	w.ctx, w.cancel = context.WithCancel(context.Background())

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

	// Firefox leaves a read pending when the session closes. Cancelling the reader
	// ends it. An unhandled rejection would be logged as the page's own fault.
	cancelRead, ignore := w.reader.Get("cancel").Call("bind", w.reader), js.Global().Get("Boolean")
	session.Get("closed").Call("then", cancelRead, cancelRead).Call("catch", ignore)

	if _, err := await(ctx, session.Get("ready")); err != nil {
		w.abort("")
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", errHandshake, err))
	}
	w.openedAt = time.Now()
	return w, nil
}

func (w *webTransport) read() ([]byte, error) {
	next, err := await(w.ctx, w.reader.Call("read"))
	if err == nil && !next.Get("done").Bool() {
		return fromJS(next.Get("value")), nil
	}
	info, err := await(w.ctx, w.session.Get("closed"))
	if err != nil {
		return nil, err
	}
	closed := &ClosedError{}
	if reason := info.Get("reason"); reason.Truthy() {
		closed.Reason = reason.String()
	}
	return nil, closed
}

func (w *webTransport) write(msg []byte) {
	// Firefox starts with a limit of 1,024 bytes, drops what is larger, and raises
	// the limit a moment after the session opens. No event says when.
	for time.Since(w.openedAt) < sizeLimitWait && w.ctx.Err() == nil && w.exceedsSizeLimit(msg) {
		time.Sleep(sizeLimitPoll)
	}
	_, _ = await(w.ctx, w.writer.Call("write", toJS(msg)))
}

func (w *webTransport) exceedsSizeLimit(msg []byte) bool {
	limit := w.session.Get("datagrams").Get("maxDatagramSize")
	return limit.Type() == js.TypeNumber && len(msg) > limit.Int()
}

// closeGracefully leaves the waiting to the browser.
func (w *webTransport) closeGracefully(reason string) {
	w.session.Call("close", map[string]any{"reason": reason})
}

func (w *webTransport) abort(reason string) {
	w.closeGracefully(reason)
	w.cancel()
}
