// Package interop holds only tests: of the transport and docs/deployment.md,
// against real Firefox, Caddy and nginx on loopback. They have the build tag
// interop, need Linux, and make interop runs them.
package interop
