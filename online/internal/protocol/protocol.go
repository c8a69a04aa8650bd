// Package protocol encodes and decodes the messages of package online, as docs/wire-format.md
// describes them. It knows nothing of connections, clocks or the game's types.
//
// Every Parse function takes untrusted bytes. What it returns may point into them.
package protocol

// Version is the version of the wire format.
const Version = 1

// The limits of the format.
const (
	MaxMessage  = 1100 // bytes in one message
	MaxToken    = 800  // bytes in a token
	MaxName     = 64   // bytes in the name of a game
	MaxChannels = 32   // streams, event channels and inputs together

	MaxState    = 1024      // bytes in an entity's state, or in an event
	MaxEntities = 4096      // entities in one client's picture
	MaxPicture  = 120 << 10 // bytes in one client's picture, by [Picture.Check]
	MaxEvents   = 8 << 10   // bytes of events in one frame, by [Event.Size]

	MaxInputs = 4   // input channels
	MaxInput  = 200 // bytes in one input
	MaxBatch  = 128 // inputs of one channel in one report

	MaxFragments = 128 // in one frame
	History      = 64  // a frame's baseline is fewer than this many frames before it
)

// The first byte of each message.
const (
	typeHello = 1 + iota
	typeReport
	typePing
	typeFragment
)
