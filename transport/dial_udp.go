//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"
)

// nextAddressDelay is how long one of a name's addresses is tried before the
// next one joins in. It is what RFC 8305, Happy Eyeballs, recommends.
const nextAddressDelay = 250 * time.Millisecond

func (d *dialer) openWebTransport(ctx context.Context, pin []byte) (rawConn, error) {
	ips, err := resolve(ctx, d.addr.host)
	if err != nil {
		return nil, err
	}
	config := d.tlsConfig(pin)
	config.NextProtos = []string{http3.NextProtoH3}
	if config.ServerName == "" {
		config.ServerName = d.addr.host
	}
	wt, err := d.raceQUIC(ctx, ips, config)
	if err != nil {
		return nil, err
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

// resolve returns a host's first IPv4 address, which is the one that Listen
// binds, and then its first IPv6 address, as far as it has them.
func resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	all, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	var ips []netip.Addr
	for _, is4 := range []bool{true, false} {
		if i := slices.IndexFunc(all, func(ip netip.Addr) bool { return ip.Unmap().Is4() == is4 }); i >= 0 {
			ips = append(ips, all[i].Unmap())
		}
	}
	return ips, err
}

// raceQUIC returns a connection to the first of the addresses to answer. It has no session yet.
func (d *dialer) raceQUIC(ctx context.Context, ips []netip.Addr, config *tls.Config) (*webTransport, error) {
	var shared *quic.Transport // the game may have only one socket to give
	if d.ListenPacket != nil {
		socket, err := d.ListenPacket()
		if err != nil {
			return nil, err
		}
		shared = &quic.Transport{Conn: socket}
	}
	var attempts []attempt[*webTransport]
	for _, ip := range ips {
		attempts = append(attempts, func(ctx context.Context) (*webTransport, error) {
			remote, err := net.ResolveUDPAddr("udp", net.JoinHostPort(ip.String(), d.addr.port))
			switch {
			case err != nil:
				return nil, err
			case shared != nil:
				return dialQUIC(ctx, shared, remote, config)
			}
			return dialQUICFromNewSocket(ctx, remote, config)
		})
	}
	wt, err := race(ctx, attempts, nextAddressDelay, func(late *webTransport) { late.abort("") })
	if shared == nil {
		return wt, err
	}
	return wt, handOver(shared, wt, err)
}

func dialQUICFromNewSocket(ctx context.Context, remote *net.UDPAddr, config *tls.Config) (*webTransport, error) {
	local := &net.UDPAddr{}
	if remote.IP.IsLoopback() {
		local.IP = remote.IP // so that no firewall asks the player for permission
	}
	socket, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, err
	}
	endpoint := &quic.Transport{Conn: withoutBufferWarning(socket)}
	wt, err := dialQUIC(ctx, endpoint, remote, config)
	return wt, handOver(endpoint, wt, err)
}

func dialQUIC(ctx context.Context, endpoint *quic.Transport, remote *net.UDPAddr, config *tls.Config) (*webTransport, error) {
	conn, err := endpoint.Dial(ctx, remote, config, quicConfig(dialTimeout))
	if err != nil {
		return nil, fmt.Errorf("QUIC handshake over UDP: %w", markCertificateError(err))
	}
	return &webTransport{conn: conn}, nil
}

// handOver has wt close an endpoint and its socket when it ends. If the dial
// failed, it closes them now, and returns that error.
func handOver(endpoint *quic.Transport, wt *webTransport, dialErr error) error {
	closeSocket := func() {
		endpoint.Close()
		endpoint.Conn.Close()
	}
	if dialErr != nil {
		closeSocket()
		return dialErr
	}
	wt.closeSocket = closeSocket
	return nil
}

func openSession(ctx context.Context, conn *quic.Conn, url string) (*webtransport.Session, error) {
	client, err := new(webtransport.Transport).NewClientConn(conn)
	if err != nil {
		return nil, err
	}
	_, session, err := client.Dial(ctx, url, nil) //nolint:bodyclose // the body is the session
	return session, err
}
