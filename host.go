//go:build !js

package netlerp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"github.com/netlerp/netlerp/internal/invitation"
	"github.com/netlerp/netlerp/transport"
)

// host listens on Options.Host. invite returns the invitation, which changes with the certificate.
func host(o *Options) (_ transport.Listener, invite func() string, err error) {
	listener, err := transport.Listen(o.Host, transport.ListenConfig{Origins: o.Origins})
	if err != nil {
		return nil, nil, err
	}
	given, err := addressToGive(listener.Addr(), o.Public)
	if err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	return listener, func() string { return invitation.New(given, listener.CertificateHash()) }, nil
}

func addressToGive(listening net.Addr, public string) (string, error) {
	name, port, err := net.SplitHostPort(listening.String())
	if err != nil {
		return "", err
	}
	if public == "" {
		if net.ParseIP(name).IsUnspecified() {
			name = ownAddress().String()
		}
		return net.JoinHostPort(name, port), nil
	}
	address := public
	if _, _, err := net.SplitHostPort(public); err != nil {
		address = net.JoinHostPort(strings.Trim(public, "[]"), port)
	}
	if _, err := transport.NewDialer(address, transport.DialConfig{}); err != nil || strings.Contains(address, "/") {
		return "", fmt.Errorf("the public address is %q: want a host or host:port, such as 203.0.113.7", public)
	}
	return address, nil
}

// ownAddress is this machine's first IPv4 address on a network that is up, or else loopback.
func ownAddress() netip.Addr {
	interfaces, _ := net.Interfaces()
	for _, each := range interfaces {
		addresses, _ := each.Addrs()
		for _, address := range addresses {
			prefix, _ := netip.ParsePrefix(address.String())
			if ip := prefix.Addr(); ip.Is4() && ip.IsGlobalUnicast() && each.Flags&net.FlagRunning != 0 {
				return ip
			}
		}
	}
	return netip.AddrFrom4([4]byte{127, 0, 0, 1})
}
