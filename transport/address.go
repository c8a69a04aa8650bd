package transport

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// The routes of a listener, below its prefix.
const (
	connectPath     = "/netlerp/connect"     // WebSocket over TCP, WebTransport over UDP
	certificatePath = "/netlerp/certificate" // the generated certificate's hash, or nothing
	healthPath      = "/netlerp/health"      // whether new clients should be sent here
)

// An address is where a dialer finds its server.
type address struct {
	host, port string
	prefix     string // of the routes
	plaintext  bool   // on the TCP side; QUIC is always encrypted
}

// parseAddress reads host:port or an http or https URL, each with an optional
// path prefix. With no scheme, only a loopback host is plaintext, and only if
// wantTLS is false.
func parseAddress(addr string, wantTLS bool) (address, error) {
	errForm := errors.New("want host:port, https://host[:port] or http://host[:port], and then the server's Prefix if it has one")
	if !strings.Contains(addr, "://") {
		addr = "//" + addr
	}
	u, err := url.Parse(addr)
	if err != nil || u.Hostname() == "" || *u != (url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}) {
		return address{}, errForm
	}
	prefix, ok := parsePrefix(u.Path)
	if !ok {
		return address{}, errForm
	}
	a := address{host: u.Hostname(), port: u.Port(), prefix: prefix}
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

// parsePrefix drops a final slash. It takes only a clean, absolute path that
// needs no escaping, which every proxy and browser passes on unchanged.
func parsePrefix(text string) (prefix string, ok bool) {
	prefix = strings.TrimSuffix(text, "/")
	route := prefix + connectPath
	return prefix, path.IsAbs(route) && path.Clean(route) == route && (&url.URL{Path: route}).EscapedPath() == route
}

func (a address) String() string { return net.JoinHostPort(a.host, a.port) + a.prefix }

// url is the URL of a route on the TCP side, for the scheme "http" or "ws".
func (a address) url(scheme, route string) string {
	if !a.plaintext {
		scheme += "s"
	}
	return scheme + "://" + a.String() + route
}

func (a address) webTransportURL() string { return "https://" + a.String() + connectPath }

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
