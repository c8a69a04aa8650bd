//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"slices"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"
)

// adapt has nothing to do: every option works outside a browser.
func (d *dialer) adapt() error { return nil }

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

func (d *dialer) get(ctx context.Context, url string) (status int, body string, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, "", err
	}
	client := d.httpClient()
	defer client.CloseIdleConnections()
	resp, err := client.Do(req)
	if err != nil {
		return 0, "", markCertificateError(err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	return resp.StatusCode, string(text), err
}

func (d *dialer) openWebSocket(ctx context.Context) (carrier, error) {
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
		return nil, refusal(resp.StatusCode, string(text))
	}
	return nil, markCertificateError(err)
}

func (d *dialer) openWebTransport(ctx context.Context, pin []byte) (carrier, error) {
	remote, err := resolveUDP(ctx, d.addr)
	if err != nil {
		return nil, err
	}
	socket, err := d.listenPacket(remote)
	if err != nil {
		return nil, err
	}
	endpoint := &quic.Transport{Conn: socket}
	wt := &webTransport{free: func() {
		endpoint.Close()
		socket.Close()
	}}
	config := d.tlsConfig(pin)
	config.NextProtos = []string{http3.NextProtoH3}
	if config.ServerName == "" {
		config.ServerName = d.addr.host
	}
	if wt.conn, err = endpoint.Dial(ctx, remote, config, quicConfig(dialTimeout)); err != nil {
		wt.free()
		return nil, fmt.Errorf("QUIC handshake over UDP: %w", markCertificateError(err))
	}

	// The wait for the server's response heeds no context.
	stop := context.AfterFunc(ctx, func() { wt.abort("") })
	wt.session, err = openSession(ctx, wt.conn, d.addr.webTransportURL())
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		wt.abort("")
		return nil, err
	}
	return wt, nil
}

func openSession(ctx context.Context, conn *quic.Conn, url string) (*webtransport.Session, error) {
	client, err := new(webtransport.Transport).NewClientConn(conn)
	if err != nil {
		return nil, err
	}
	_, session, err := client.Dial(ctx, url, nil) //nolint:bodyclose // the body is the session
	return session, err
}

// resolveUDP is net.ResolveUDPAddr with a context. It prefers IPv4, as Listen does.
func resolveUDP(ctx context.Context, a address) (*net.UDPAddr, error) {
	host := a.host
	if _, err := netip.ParseAddr(host); err != nil {
		ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		if err != nil {
			return nil, err
		}
		first4 := slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() })
		host = ips[max(first4, 0)].Unmap().String()
	}
	return net.ResolveUDPAddr("udp", net.JoinHostPort(host, a.port))
}

func (d *dialer) listenPacket(remote *net.UDPAddr) (net.PacketConn, error) {
	if d.ListenPacket != nil {
		return d.ListenPacket()
	}
	local := &net.UDPAddr{}
	if remote.IP.IsLoopback() {
		local.IP = remote.IP // so that no firewall asks the player for permission
	}
	socket, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, err
	}
	return quiet(socket), nil
}
