//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"

	"github.com/coder/websocket"
)

// adapt has nothing to do: every option works outside a browser.
func (d *dialer) adapt() error { return nil }

// closeOnPageHide has no page to watch.
func closeOnPageHide(rawConn) (stop func()) { return func() {} }

// httpClient is for one request. It follows no redirect, which could lead to
// plaintext.
func (d *dialer) httpClient() *http.Client {
	config := d.tlsConfig(d.pin)
	config.NextProtos = nil
	return &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (d *dialer) tlsConfig(pin []byte) *tls.Config {
	config := &tls.Config{}
	if d.TLS != nil {
		config = d.TLS.Clone()
	}
	if pin != nil {
		pinCertificate(config, pin)
	}
	return config
}

func (d *dialer) get(ctx context.Context, target string) (status int, body string, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return 0, "", err
	}
	client := d.httpClient()
	defer client.CloseIdleConnections()
	resp, err := client.Do(req)
	if err != nil {
		return 0, "", explainRequestError(err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	return resp.StatusCode, string(text), err
}

func (d *dialer) openWebSocket(ctx context.Context) (rawConn, error) {
	var socket net.Conn
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { socket = info.Conn },
	})
	client := d.httpClient()
	defer client.CloseIdleConnections()
	ws, resp, err := websocket.Dial(ctx, d.addr.url("ws", connectPath), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial closes it
	if err == nil {
		return newWebSocket(ws, socket), nil
	}
	if resp != nil && resp.StatusCode != http.StatusSwitchingProtocols {
		text, _ := io.ReadAll(io.LimitReader(resp.Body, maxReply))
		return nil, statusError(resp.StatusCode, string(text))
	}
	return nil, explainRequestError(err)
}

// explainRequestError says why an HTTP request got no response. It leaves out
// the URL, whose word "certificate" would point the wrong way.
func explainRequestError(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	_, isLookup := errors.AsType[*net.DNSError](err)
	op, isOp := errors.AsType[*net.OpError](err)
	socketFailed := isOp && !isLookup && slices.Contains([]string{"dial", "read", "write"}, op.Op) // not a TLS alert
	if socketFailed || errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
	return markCertificateError(markTimeout(err))
}
