// Package protocol encodes and decodes the messages of package online, as docs/wire-format.md
// describes them. It knows nothing of connections, clocks or the game's types.
//
// Every Parse function takes untrusted bytes. What it returns may point into them.
package protocol

// The versions of the wire format. A connection may start on the first, and move to the second.
const (
	Version1 = 1
	Version2 = 2
)

// A Format is what both ends know of a connection's encoding, besides the bytes.
type Format struct {
	Version uint8
	// Packed has bit n set if the values of channel n are lists of signed varints.
	Packed uint32
}

func (f Format) packed(channel int) bool { return f.Packed&(1<<channel) != 0 }

// The limits of the format.
const (
	MaxMessage  = 1100 // bytes in one message
	MaxToken    = 800  // bytes in a token
	MaxName     = 64   // bytes in the name of a game
	MaxChannels = 32   // of all kinds together

	MaxState    = 1024      // bytes in an entity's state, or in an event
	MaxEntities = 4096      // entities that one client sees
	MaxVisible  = 120 << 10 // bytes of them, by [Snapshots.Check]
	MaxEvents   = 8 << 10   // bytes of events in one frame, by [Event.Size]

	MaxInputs = 4   // input channels
	MaxInput  = 200 // bytes in one input
	MaxBatch  = 128 // inputs of one channel in one report

	MaxCommand  = 900 // bytes in one command
	MaxCommands = 64  // commands sent that the game has yet to be given

	MaxSegment = 960 // bytes of the upload in one report, which stays within 1,024
	MaxCopies  = 8   // reports that carry the same bytes of the upload, unless they are lost

	MaxFragments = 128 // in one frame
	History      = 64  // a frame's baseline is fewer than this many frames before it
)

// The first byte of each message.
const (
	typeHello = 1 + iota
	typeReport
	typePing
	typeFragment
	typePacket2
	typeReport2
)
