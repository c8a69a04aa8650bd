// Package transport carries small messages between a game and its server:
// over WebTransport datagrams, over WebSocket, or in memory.
//
// A server calls [Listen], which serves both network kinds on one address, or
// [Mount] if it has an HTTP server of its own. A client, native or in a browser,
// gets a [Dialer] from [NewDialer]. It prefers WebTransport, where a lost message
// holds up no other, and falls back to WebSocket. [Memory] does without sockets,
// and a [Simulator] puts any of them on a bad network.
//
// Certificates are verified and origins are checked. On loopback that takes no
// set-up: the server generates a certificate and each dial pins it. Elsewhere,
// give the server a certificate in [ListenConfig], or the client the generated
// one's hash in [DialConfig].
//
// # Closing
//
// [Conn.Close] makes the peer's Receive return a [*ClosedError] with the reason.
// On a server it returns at once, and repeats a lost reason for 3 s. On a client
// it waits up to 250 ms for the peer, so the process may exit right after.
//
// A listener refuses a client in the same way, after the dial has succeeded,
// because a browser hides why a handshake failed. Its reasons are "server full",
// "server full: too many connections from this address", "server draining" and,
// when it closes, "server shutting down".
//
// # Limits
//
// A [Conn] promises neither delivery nor order. It limits no rate, and may take
// half a minute or more to notice a dead peer: those are jobs for the protocol on top.
//
//   - A message over [MaxMessage] gets [ErrTooLarge] from Send. A peer that sends
//     one is disconnected, with that reason. A reason over [MaxReason] is cut
//     between characters.
//   - 256 messages may wait for Receive. Then the oldest is dropped; in memory,
//     Send blocks.
//   - 2 messages may wait to be sent, behind 32 datagrams or a WebSocket buffer of
//     64 KiB. Then Send blocks; a browser's WebSocket drops the message.
//   - A dial may take 10 s. WebTransport is lost after 30 s of silence.
//   - Open connections are limited by MaxConns and MaxConnsPerAddr of
//     [ListenConfig], and 1,024 may wait for Accept. More are refused as full.
//   - Sockets in any state are limited, for TCP and for QUIC, to 2 × MaxConns + 64.
//     If MaxConnsPerAddr is set, those from one address are limited to twice that
//     plus 16, except a trusted proxy's TCP. More are refused before the handshake.
//   - A handshake is closed after HandshakeTimeout, which on TCP applies in turn to
//     the first byte, TLS and the request. A request's header may be 32 KiB, and a
//     response from Handler may take 5 minutes.
//
// After [Mount], TCP's sockets, handshakes and headers are for the game's HTTP server to limit.
package transport
