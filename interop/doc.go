// Package interop holds only tests: of the transport and docs/deployment.md,
// against real Firefox, Caddy and nginx on loopback. They have the build tag
// interop, need Linux, and make interop runs them.
//
// These parts of that page were read about, and not run:
//
//   - Safari: the HTTP/3 settings that it needs, which a test checks, are from
//     https://github.com/quic-go/webtransport-go/issues/355.
//   - Issuing and renewing certificates: autocert's source.
//   - stream_close_delay: https://caddyserver.com/docs/caddyfile/directives/reverse_proxy.
//   - Gin: coder/websocket's support for it. A test imitates its writer.
//   - itch.io, whose domain has changed before: other games' origins, and
//     https://itch.io/t/2025776/experimental-sharedarraybuffer-support.
//   - Agones: its SDK, and https://agones.dev/site/docs/reference/gameserver/.
//   - systemd: systemd.exec(5).
package interop
