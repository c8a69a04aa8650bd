//go:build interop && linux

package interop_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(text)
}

// snippet is the first block in a language after a heading of docs/deployment.md.
func snippet(t *testing.T, heading, language string) string {
	t.Helper()
	block := regexp.MustCompile("(?s)# " + heading + "\n.*?```" + language + "\n(.*?)```")
	match := block.FindStringSubmatch(readFile(t, "../docs/deployment.md"))
	if match == nil {
		t.Fatalf("the manual has no %s block under %q", language, heading)
	}
	return match[1]
}

// edit replaces pairs of old and new text. Each old one must be there, so that a
// change to the manual cannot leave a public name or port in place unnoticed.
func edit(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("there is no %q in:\n%s", pairs[i], text)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// startGreeter builds testdata/greeter.go with a listen function, and runs it in dir.
func startGreeter(t *testing.T, dir, listen, port string) (stop func()) {
	t.Helper()
	program := filepath.Join(dir, "greeter")
	goTool(t, []string{"CGO_ENABLED=0"}, "build", "-o", program,
		writeFile(t, dir, "listen.go", listen), writeFile(t, dir, "greeter.go", readFile(t, "testdata/greeter.go")))
	stop = start(t, dir, program)
	awaitPort(t, port)
	return stop
}

// buildPage makes the manual's folder web in dir, with ./internal/browser as the game.
func buildPage(t *testing.T, dir string) (web string) {
	t.Helper()
	web = filepath.Join(dir, "web")
	root := strings.TrimSpace(goTool(t, nil, "env", "GOROOT"))
	writeFile(t, web, "index.html", snippet(t, "On a laptop", "html"))
	writeFile(t, web, "wasm_exec.js", readFile(t, filepath.Join(root, "lib", "wasm", "wasm_exec.js")))
	goTool(t, []string{"GOOS=js", "GOARCH=wasm"}, "build", "-tags", "interop", "-o", filepath.Join(web, "game.wasm"), "./internal/browser")
	return web
}

// A certificate stands in for an authority's. It signs itself.
type certificate struct {
	der   []byte
	pem   string // the key and then the certificate, as Caddy, nginx and autocert all read it
	roots *x509.CertPool
}

func newCertificate(t *testing.T, name string) certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testkit.Must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 0, 90),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testkit.Must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	testkit.Must(t, err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(text)
	return certificate{der: der, pem: string(text), roots: roots}
}
