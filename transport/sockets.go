//go:build !js

package transport

import "net"

// bindBoth opens TCP and UDP on the same port.
func bindBoth(addr string) (*net.TCPListener, net.PacketConn, error) {
	want, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, nil, err
	}
	for triesLeft := 20; ; triesLeft-- { // a free TCP port may be taken for UDP
		tcp, err := net.ListenTCP("tcp", want)
		if err != nil {
			return nil, nil, err
		}
		udp, err := bindUDP(&net.UDPAddr{IP: want.IP, Zone: want.Zone, Port: tcp.Addr().(*net.TCPAddr).Port})
		if err == nil {
			return tcp, udp, nil
		}
		tcp.Close()
		if want.Port != 0 || triesLeft == 0 {
			return nil, nil, err
		}
	}
}

// bindUDP opens a server's socket.
func bindUDP(local *net.UDPAddr) (net.PacketConn, error) {
	udp, err := net.ListenUDP("udp", local)
	switch {
	case err != nil:
		return nil, err
	case local.IP.IsLoopback():
		return withoutBufferWarning(udp), nil
	}
	return udp, nil
}

// A plainSocket takes the buffers that the system grants, and hides the file
// descriptor by which quic-go would find them short of 7 MB and log a warning.
// It gives up batching and replying from the right one of several addresses,
// which only a public server needs.
type plainSocket struct {
	net.PacketConn
	udp *net.UDPConn
}

func withoutBufferWarning(udp *net.UDPConn) net.PacketConn { return plainSocket{udp, udp} }

func (s plainSocket) SetReadBuffer(size int) error {
	_ = s.udp.SetReadBuffer(size)
	return nil
}

func (s plainSocket) SetWriteBuffer(size int) error {
	_ = s.udp.SetWriteBuffer(size)
	return nil
}
