// Package invitation writes and reads the one string that a host gives to
// friends: its address, a slash, and a code. The code is the hash of the host's
// certificate and a checksum of both, in an alphabet that survives chat programs.
package invitation

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
)

var (
	alphabet   = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)
	codeLength = alphabet.EncodedLen(sha256.Size + crc32.Size)

	// ErrGarbled is wrapped by each error of [Parse].
	ErrGarbled = errors.New("the invitation is garbled")
)

// New returns the invitation to an address. hash is in hexadecimal, as package transport gives it.
func New(address, hash string) string {
	code, _ := hex.DecodeString(hash) // for any other text, Parse refuses the result
	address = strings.ToLower(address)
	code = binary.BigEndian.AppendUint32(code, checksum(address, code))
	return address + "/" + alphabet.EncodeToString(code)
}

// Parse reads an invitation as it is pasted: in any case, in quotes, or broken across lines.
func Parse(text string) (address, hash string, err error) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	address, letters, found := strings.Cut(strings.Trim(text, "\"'`“”<>."), "/")
	if !found {
		return "", "", fmt.Errorf("%w: %.80q has no code; copy all of it, which is an address, a slash and %d characters", ErrGarbled, text, codeLength)
	}
	if len(letters) != codeLength {
		return "", "", fmt.Errorf("%w: its code has %d characters, and should have %d; copy it again", ErrGarbled, len(letters), codeLength)
	}
	code, err := alphabet.DecodeString(letters)
	if err != nil || binary.BigEndian.Uint32(code[sha256.Size:]) != checksum(address, code[:sha256.Size]) {
		return "", "", fmt.Errorf("%w: a character of its address or code has changed; copy it again", ErrGarbled)
	}
	return address, hex.EncodeToString(code[:sha256.Size]), nil
}

func checksum(address string, hash []byte) uint32 {
	return crc32.ChecksumIEEE(append([]byte(address), hash...))
}
