// Package transport carries small messages between a game and its server.
package transport
