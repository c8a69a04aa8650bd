package online

import (
	"fmt"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// A connection may start on version 1 of the wire format, and then moves to version 2 if both
// ends have it. This file makes that move. Package protocol reads and writes either version.

const (
	helloInterval = 200 * time.Millisecond

	// upgradeTime is how long a client that has joined on version 1 asks for version 2.
	// A server that has only version 1 takes that for a repeated hello, and ignores it.
	upgradeTime = 5 * time.Second
)

// errOnlyVersion1 is how a server of the first release refuses a hello of version 2.
var errOnlyVersion1 = fmt.Errorf("%w: the client speaks wire format 2, the server 1", ErrVersion)

func errNeedsVersion2(feature string) error {
	return fmt.Errorf("%w: the client speaks wire format 1, and %s needs 2", ErrVersion, feature)
}

func (t channelTable) format(version uint8, d dialect) protocol.Format {
	f := protocol.Format{Version: version}
	for i, c := range t.channels {
		if c.packed(d) {
			f.Packed |= 1 << i
		}
	}
	return f
}

// upgraded reports whether the server has answered in version 2. It needs the client's lock.
func (cc *clientConn) upgraded() bool { return cc.report.Version == protocol.Version2 }

// needsHello reports whether the client has yet to join, or is still asking for version 2.
func (cc *clientConn) needsHello(now time.Duration) bool {
	return !cc.joined() || !cc.upgraded() && now <= cc.joinedAt+upgradeTime
}

func (cc *clientConn) hello() protocol.Hello {
	c := cc.client
	h := protocol.Hello{Version: protocol.Version2, Game: c.schema.game, Token: c.config.Token, Session: c.session}
	if cc.dialect.version1 && !cc.joined() {
		h.Version = protocol.Version1
	}
	for _, channel := range c.schema.channels {
		h.Channels = append(h.Channels, channel.fingerprint(cc.dialect))
	}
	return h
}

// setVersion moves the server's end up to the version of a hello, and never down.
func (p *Peer) setVersion(version uint8) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if version > p.out.format.Version {
		p.out.format = p.server.schema.format(version, p.conn.dialect)
		p.out.copies = p.upload.loss.copies()
		p.upload.coder.Format = p.out.format
	}
}

// awaitsVersion2 reports whether the client has changed room, which version 1 cannot tell it.
func (s *sender) awaitsVersion2() bool {
	return s.newest.moves > 0 && s.format.Version == protocol.Version1
}
