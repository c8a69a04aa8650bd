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
	var attempts []attempt[*webTransport]
	for _, ip := range ips {
		attempts = append(attempts, func(ctx context.Context) (*webTransport, error) { return d.dialQUIC(ctx, ip, config) })
	}
	wt, err := race(ctx, attempts, nextAddressDelay, func(late *webTransport) { late.abort("") })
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

// dialQUIC returns a connection that has no session yet.
func (d *dialer) dialQUIC(ctx context.Context, ip netip.Addr, config *tls.Config) (*webTransport, error) {
	remote, err := net.ResolveUDPAddr("udp", net.JoinHostPort(ip.String(), d.addr.port))
	if err != nil {
		return nil, err
	}
	socket, err := d.listenPacket(remote)
	if err != nil {
		return nil, err
	}
	endpoint := &quic.Transport{Conn: socket}
	wt := &webTransport{closeSocket: func() {
		endpoint.Close()
		socket.Close()
	}}
	if wt.conn, err = endpoint.Dial(ctx, remote, config, quicConfig(dialTimeout)); err != nil {
		wt.closeSocket()
		return nil, fmt.Errorf("QUIC handshake over UDP: %w", markCertificateError(err))
	}
	return wt, nil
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
	return withoutBufferWarning(socket), nil
}

func openSession(ctx context.Context, conn *quic.Conn, url string) (*webtransport.Session, error) {
	client, err := new(webtransport.Transport).NewClientConn(conn)
	if err != nil {
		return nil, err
	}
	_, session, err := client.Dial(ctx, url, nil) //nolint:bodyclose // the body is the session
	return session, err
}
