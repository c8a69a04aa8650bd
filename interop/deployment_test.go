//go:build interop && linux

package interop_test

import (
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

// A deployment is the manual's server for a proxy, on loopback.
type deployment struct {
	dir                  string
	publicPort, gamePort string // in place of 443 and 8080
	certificate          certificate
	certificateFile      string
	stopGame             func()
}

// deploy starts the game, with or without the public UDP port.
func deploy(t *testing.T, withUDP bool) deployment {
	t.Helper()
	d := deployment{dir: t.TempDir(), publicPort: freePort(t), gamePort: freePort(t), certificate: newCertificate(t, "localhost")}
	d.certificateFile = writeFile(t, d.dir, "site.pem", d.certificate.pem)
	udpAddr := ""
	if withUDP {
		udpAddr = "127.0.0.1:" + d.publicPort
	}
	listen := edit(t, snippet(t, "Behind a proxy", "go"), ":443", udpAddr, ":8080", ":"+d.gamePort)
	d.stopGame = startGreeter(t, d.dir, listen, d.gamePort)
	return d
}

func (d deployment) url() string { return "https://localhost:" + d.publicPort + "/game" }

// startCaddy adds what keeps Caddy to itself: no admin port, no authority, no
// change to a trust store, and loopback only.
func startCaddy(t *testing.T, d deployment, caddyfile string) {
	t.Helper()
	caddyfile = edit(t, caddyfile,
		"example.com {", fmt.Sprintf("https://localhost:%s {\nbind 127.0.0.1\ntls %s %[2]s", d.publicPort, d.certificateFile),
		":8080", ":"+d.gamePort)
	caddyfile = "{\nadmin off\nauto_https off\nocsp_stapling off\nskip_install_trust" + strings.TrimPrefix(caddyfile, "{")
	start(t, d.dir, installed(t, "caddy"), "run", "--adapter", "caddyfile", "--config", writeFile(t, d.dir, "Caddyfile", caddyfile))
	awaitPort(t, d.publicPort)
}

// startNginx puts the manual's block where Debian's nginx.conf would include it,
// as one process that writes only to its own folder.
func startNginx(t *testing.T, d deployment, server string) {
	t.Helper()
	server = edit(t, server,
		"listen 443", "listen 127.0.0.1:"+d.publicPort,
		"listen [::]:443 ssl;", "",
		"/etc/letsencrypt/live/example.com/fullchain.pem", d.certificateFile,
		"/etc/letsencrypt/live/example.com/privkey.pem", d.certificateFile,
		"server_name example.com", "server_name localhost",
		":8080", ":"+d.gamePort)
	config := `daemon off; master_process off; pid nginx.pid; events {}
		http {
			access_log off;
			client_body_temp_path temp; fastcgi_temp_path temp; proxy_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
		` + server + "}"
	start(t, d.dir, installed(t, "nginx"), "-p", d.dir, "-e", "stderr", "-c", writeFile(t, d.dir, "nginx.conf", config))
	awaitPort(t, d.publicPort)
}

// greeting dials natively, and returns the kind and the server's first message.
func greeting(t *testing.T, addr string, config transport.DialConfig) (transport.Kind, string, error) {
	t.Helper()
	dial, err := transport.NewDialer(addr, config)
	testkit.Must(t, err)
	conn, err := dial(patience(t))
	if err != nil {
		return "", "", err
	}
	defer conn.Close("")
	msg, err := conn.Receive(patience(t))
	return conn.Kind(), string(msg), err
}

func (d deployment) greeting(t *testing.T, kind transport.Kind) (transport.Kind, string, error) {
	t.Helper()
	return greeting(t, d.url(), transport.DialConfig{Kind: kind, TLS: &tls.Config{RootCAs: d.certificate.roots}})
}

// clientFrom makes HTTP requests from another address than the proxy's.
func (d deployment) clientFrom(ip string) *http.Client {
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig:   &tls.Config{RootCAs: d.certificate.roots},
		DialContext:       (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(ip)}}).DialContext,
		DisableKeepAlives: true,
	}}
}

// greetingFrom opens a WebSocket that claims to be forwarded, and leaves it open.
func (d deployment) greetingFrom(t *testing.T, ip string) (string, error) {
	t.Helper()
	conn, _, err := websocket.Dial(patience(t), d.url()+"/netlerp/connect", //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{HTTPClient: d.clientFrom(ip), HTTPHeader: http.Header{"X-Forwarded-For": {"192.0.2.1"}}})
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	_, msg, err := conn.Read(patience(t))
	return string(msg), err
}

// firefoxException is the line by which a profile trusts the proxy's certificate.
func (d deployment) firefoxException() string {
	const sha256OID = "OID.2.16.840.1.101.3.4.2.1"
	hash := strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(d.certificate.der)), " ", ":")
	return fmt.Sprintf("localhost:%s:\t%s\t%s\t\n", d.publicPort, sha256OID, hash)
}
