package transport

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
)

// errHandshake stands in for the cause, which browsers keep from pages.
var errHandshake = errors.New("the handshake failed, and the browser's console says why")

// adapt refuses the options that a browser cannot honour.
func (d *dialer) adapt() error {
	switch {
	case d.TLS != nil || d.ListenPacket != nil:
		return errors.New("a browser takes neither TLS nor ListenPacket")
	case d.pin != nil && d.Kind == KindWebSocket:
		return errors.New("a browser cannot pin a WebSocket's certificate")
	case d.pin != nil:
		d.Kind = KindWebTransport
	}
	return nil
}

// get calls fetch itself, since net/http would add megabytes to the game.
func (d *dialer) get(ctx context.Context, url string) (status int, body string, err error) {
	request := js.Global().Get("AbortController").New()
	defer request.Call("abort")
	options := map[string]any{"signal": request.Get("signal"), "redirect": "error"}
	resp, err := await(ctx, js.Global().Call("fetch", url, options))
	if err != nil {
		return 0, "", explainFetchError(ctx, err)
	}
	text, err := await(ctx, resp.Call("text"))
	if err != nil {
		return 0, "", explainFetchError(ctx, err)
	}
	body = text.String()
	return resp.Get("status").Int(), body[:min(len(body), maxReply)], nil
}

// explainFetchError takes every failure for silence, since a browser gives its
// page no cause. A refused origin does not come here: the server lets any page
// read that answer.
func explainFetchError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return markTimeout(ctx.Err())
	}
	return fmt.Errorf("%w: %w", ErrNoAnswer, err)
}

// closeOnPageHide aborts raw when the player leaves the page, until stop is
// called. Left alone, a browser may drop a session without telling the server,
// or keep a WebSocket open in case the player comes back.
func closeOnPageHide(raw rawConn) (stop func()) {
	page := js.Global()
	if !page.Get("addEventListener").Truthy() {
		return func() {}
	}
	listener := js.FuncOf(func(js.Value, []js.Value) any {
		raw.abort("left the page")
		return nil
	})
	page.Call("addEventListener", "pagehide", listener)
	return func() {
		page.Call("removeEventListener", "pagehide", listener)
		listener.Release()
	}
}
