package transport

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// The routes of a listener.
const (
	connectPath = "/netlerp/connect"     // WebSocket over TCP, WebTransport over UDP
	hashPath    = "/netlerp/certificate" // the generated certificate's hash, or nothing
)

// maxReply is how much of an HTTP reply a dialer reads, in bytes.
const maxReply = 256

// An address is where a dialer finds its server.
type address struct {
	host, port string
	plaintext  bool // on the TCP side; QUIC is always encrypted
}

// parseAddress reads host:port or an http or https URL without a path. With no
// scheme, only a loopback host is plaintext, and only if wantTLS is false.
func parseAddress(addr string, wantTLS bool) (address, error) {
	errForm := errors.New("want host:port, https://host[:port] or http://host[:port]")
	if !strings.Contains(addr, "://") {
		addr = "//" + addr
	}
	u, err := url.Parse(strings.TrimSuffix(addr, "/"))
	if err != nil || u.Hostname() == "" || *u != (url.URL{Scheme: u.Scheme, Host: u.Host}) {
		return address{}, errForm
	}
	a := address{host: u.Hostname(), port: u.Port()}
	switch u.Scheme {
	case "":
		a.plaintext = isLoopback(a.host) && !wantTLS
	case "http":
		a.port, a.plaintext = cmp.Or(a.port, "80"), true
	case "https":
		a.port = cmp.Or(a.port, "443")
	default:
		return address{}, errForm
	}
	if port, err := strconv.ParseUint(a.port, 10, 16); err != nil || port == 0 {
		return address{}, errForm
	}
	return a, nil
}

func (a address) String() string { return net.JoinHostPort(a.host, a.port) }

// url is the URL of a route on the TCP side, for the scheme "http" or "ws".
func (a address) url(scheme, path string) string {
	if !a.plaintext {
		scheme += "s"
	}
	return scheme + "://" + a.String() + path
}

func (a address) webTransportURL() string { return "https://" + a.String() + connectPath }

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
