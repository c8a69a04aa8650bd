//go:build !js

package transport_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

func wantHealth(t *testing.T, base string, wantStatus int, wantBody string) {
	t.Helper()
	status, body := get(t, base+"/netlerp/health")
	testkit.Equal(t, "health status", status, wantStatus)
	testkit.Equal(t, "health text", body, wantBody)
}

func TestDrainRefusesNewcomersAndKeepsTheRest(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, name)
			p.listener.(interface{ Drain() }).Drain()
			wantReason(t, dial(t, p.dialer), "server draining")
			wantDelivery(t, p.client, p.server, "still")
			wantDelivery(t, p.server, p.client, "playing")
		})
	}
}

func TestHealthRouteFailsOnlyOnceDraining(t *testing.T) {
	l := listen(t, transport.ListenConfig{Prefix: "/game", MaxConns: 1, Handler: http.NotFoundHandler()})
	base := "http://" + l.Addr().String() + "/game"
	connect(t, l, dialer(t, base, transport.DialConfig{}))
	wantHealth(t, base, http.StatusOK, "ok\n")
	l.Drain()
	wantHealth(t, base, http.StatusServiceUnavailable, "server draining\n")
}

func TestAGameKeepsAHealthRouteOfItsOwn(t *testing.T) {
	for pattern, want := range map[string]string{"GET /netlerp/health": "the game's", "/": "ok\n"} {
		mux := http.NewServeMux()
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the game's") })
		l := listen(t, transport.ListenConfig{Handler: mux})
		wantHealth(t, "http://"+l.Addr().String(), http.StatusOK, want)
	}
}
