//go:build !js

package transport_test

import (
	"testing"
	"testing/synctest"

	"github.com/quic-go/quic-go/http3"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

func TestServerSendsTheSettingsThatSafariNeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		conn, err := dialQUIC(t, v, v.listen(t, transport.ListenConfig{}))
		testkit.Must(t, err)
		client := new(http3.Transport).NewClientConn(conn)
		<-client.ReceivedSettings()
		for name, id := range map[string]uint64{
			"WT_MAX_SESSIONS":             0x14e9cd29,
			"WT_INITIAL_MAX_DATA":         0x2b61,
			"WT_INITIAL_MAX_STREAMS_UNI":  0x2b64,
			"WT_INITIAL_MAX_STREAMS_BIDI": 0x2b65,
		} {
			testkit.Equal(t, name+" is above zero", client.Settings().Other[id] > 0, true)
		}
	})
}
