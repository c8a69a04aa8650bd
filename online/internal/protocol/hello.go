package protocol

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"unicode/utf8"
)

// Hello is a client's first message, which it repeats until the server answers.
type Hello struct {
	Game     string
	Channels []uint32 // the [Fingerprint] of each, in order
	Token    string
}

// Fingerprint sums up the declaration of a channel.
func Fingerprint(declaration string) uint32 { return crc32.ChecksumIEEE([]byte(declaration)) }

// Append adds the message to dst.
func (h Hello) Append(dst []byte) []byte {
	dst = appendBytes(append(dst, typeHello, Version), h.Game)
	dst = appendCount(dst, len(h.Channels))
	for _, sum := range h.Channels {
		dst = binary.LittleEndian.AppendUint32(dst, sum)
	}
	return appendBytes(dst, h.Token)
}

// IsHello reports whether a message claims to be a [Hello].
func IsHello(message []byte) bool { return len(message) > 0 && message[0] == typeHello }

// A VersionError is the version of a Hello that this package cannot read.
type VersionError byte

func (v VersionError) Error() string {
	return fmt.Sprintf("the client speaks wire format %d, the server %d", byte(v), Version)
}

// ParseHello reads a Hello. One of another version gives a [VersionError], whatever it holds.
func ParseHello(message []byte) (Hello, error) {
	r, kind := open(message)
	if kind != typeHello {
		r.fail("got message type %d, want a hello", kind)
	}
	if v := r.byte("the version"); r.err == nil && v != Version {
		return Hello{}, VersionError(v)
	}
	h := Hello{Game: string(r.bytes("the game's name", MaxName))}
	for range r.count("the number of channels", MaxChannels) {
		if sum := r.take("a fingerprint", 4); sum != nil {
			h.Channels = append(h.Channels, binary.LittleEndian.Uint32(sum))
		}
	}
	h.Token = string(r.bytes("the token", MaxToken))
	if !utf8.ValidString(h.Game) || !utf8.ValidString(h.Token) {
		r.fail("the game's name or the token is not UTF-8")
	}
	return h, r.end()
}
