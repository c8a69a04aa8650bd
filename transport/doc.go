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
// # Limits
//
// A [Conn] promises neither delivery nor order, and takes [MaxMessage] bytes at
// a time. Over a network it keeps the newest 256 messages that wait for
// Receive. It limits no rate, and may take half a minute or more to notice a
// dead peer: those are jobs for the protocol on top. Connections are limited for
// each client address only if [ListenConfig] says so.
package transport
