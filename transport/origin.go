//go:build !js

package transport

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

func checkOriginPattern(pattern string) error {
	scheme, host, _ := strings.Cut(pattern, "://")
	if _, err := path.Match(pattern, ""); err != nil || scheme == "" || host == "" || strings.Contains(host, "/") {
		return fmt.Errorf("origin %q: want scheme://host[:port], such as https://*.example.com", pattern)
	}
	return nil
}

// checkOrigin answers a request that must not proceed, and reports whether it may.
func (l *NetListener) checkOrigin(w http.ResponseWriter, r *http.Request) bool {
	origin := strings.ToLower(r.Header.Get("Origin"))
	listed := func(pattern string) bool {
		ok, _ := path.Match(strings.ToLower(pattern), origin)
		return ok
	}
	// Only browsers send an origin, and only they need protecting from pages.
	if origin == "" || l.isOwnOrigin(origin, r) || slices.ContainsFunc(l.config.Origins, listed) {
		return true
	}
	http.Error(w, fmt.Sprintf("origin %.100s is not among the server's Origins", origin), http.StatusForbidden)
	return false
}

// isOwnOrigin reports whether the page came from the address that r is for.
func (l *NetListener) isOwnOrigin(origin string, r *http.Request) bool {
	page, err := url.Parse(origin)
	if err != nil {
		return false
	}
	server := url.URL{Host: strings.TrimSuffix(r.Host, ":443")}
	switch {
	case isLoopback(page.Hostname()) && isLoopback(server.Hostname()):
		return page.Port() == server.Port()
	case page.Scheme == "https" && r.TLS != nil, l.config.Plaintext:
		return strings.EqualFold(page.Host, server.Host)
	}
	// No certificate vouches for the name, and any site can point its own at 127.0.0.1.
	return false
}
