// Package netserver is the server's half of prediction and lag compensation.
// It needs no sockets and no Ebitengine.
//
// An [InputQueue] for each client applies its inputs once, in order and no
// faster than time allows. A [Compensator] records the world, and rewinds it to
// the picture that a client had on screen when it gave an input.
//
// Nothing here is safe for concurrent use: it all belongs to the server's tick.
package netserver
