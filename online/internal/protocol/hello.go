package protocol

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"unicode/utf8"
)

// Hello is a client's first message, which it repeats until the server answers.
// The version 2 Hello also asks a server that has accepted a version 1 Hello to move on.
type Hello struct {
	Version  uint8
	Game     string
	Channels []uint32 // the [Fingerprint] of each, in order
	Token    string
	Session  SessionID // version 2 only
}

// A SessionID is random, and the same for all the connections that one client makes.
type SessionID [16]byte

// Fingerprint sums up the declaration of a channel.
func Fingerprint(declaration string) uint32 { return crc32.ChecksumIEEE([]byte(declaration)) }

// Append adds the message to dst.
func (h Hello) Append(dst []byte) []byte {
	dst = appendBytes(append(dst, typeHello, h.Version), h.Game)
	dst = appendCount(dst, len(h.Channels))
	for _, sum := range h.Channels {
		dst = binary.LittleEndian.AppendUint32(dst, sum)
	}
	dst = appendBytes(dst, h.Token)
	if h.Version >= Version2 {
		dst = append(dst, h.Session[:]...)
	}
	return dst
}

// IsHello reports whether a message claims to be a [Hello].
func IsHello(message []byte) bool { return len(message) > 0 && message[0] == typeHello }

// A VersionError is the version of a Hello that this package cannot read.
type VersionError byte

func (v VersionError) Error() string {
	return fmt.Sprintf("the client speaks wire format %d, the server %d and %d", byte(v), Version1, Version2)
}

// ParseHello reads a Hello. One of another version gives a [VersionError], whatever it holds.
func ParseHello(message []byte) (Hello, error) {
	r, kind := open(message)
	if kind != typeHello {
		r.fail("got message type %d, want a hello", kind)
	}
	version := r.byte("the version")
	if r.err == nil && version != Version1 && version != Version2 {
		return Hello{}, VersionError(version)
	}
	h := Hello{Version: version, Game: string(r.bytes("the game's name", MaxName))}
	for range r.count("the number of channels", MaxChannels) {
		h.Channels = append(h.Channels, r.u32("a fingerprint"))
	}
	h.Token = string(r.bytes("the token", MaxToken))
	if version == Version2 {
		copy(h.Session[:], r.take("the session", len(h.Session)))
	}
	if !utf8.ValidString(h.Game) || !utf8.ValidString(h.Token) {
		r.fail("the game's name or the token is not UTF-8")
	}
	return h, r.end()
}
