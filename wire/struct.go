package wire

import (
	"fmt"
	"reflect"
	"regexp"
	"unsafe"
)

// Struct returns a codec for T, which may be made of bools, integers, floats, strings, arrays
// and structs, named or not. Anything else, and any unexported field, is an error that names it.
//
// A float must be finite, because one NaN in an input would spread through a server's world.
// A string must be UTF-8 of at most 64 bytes. Every value crosses exactly, unless a tag says otherwise:
//
//	Pos    gmath.Vec     `wire:"round=1/16"` // each float in it, to the nearest multiple; or "round=0.01"
//	Chat   string        `wire:"max=200"`    // another limit, up to 255
//	Sprite *ebiten.Image `wire:"-"`          // not sent; zero on arrival
//
// A type with a round tag anywhere in it is packed: each of its numbers, and each change to one,
// takes only the bits that it needs. Package online keeps prediction and the rewind exact with it.
//
// Unless the type is packed, netclient.View.Detail and netclient.Entity.Received take no bytes
// while they are all zero.
func Struct[T any]() (Codec[T], error) {
	t := reflect.TypeFor[T]()
	root, err := compile(t, t.String(), tag{})
	if err != nil {
		return nil, fmt.Errorf("wire: %w", err)
	}
	if root.rounds {
		return roundingCodec[T]{structCodec[T]{root, packed}}, nil
	}
	if root.holdsAdded {
		return newTrailerCodec[T](root), nil
	}
	return structCodec[T]{root, fixed}, nil
}

// An encoding says how numbers are written.
type encoding int

const (
	fixed  encoding = iota // each at its full width, and unrounded
	packed                 // each as a signed varint
)

type structCodec[T any] struct {
	root     *node
	encoding encoding
}

func (c structCodec[T]) Append(dst []byte, v T) ([]byte, error) {
	out, err := c.root.append(dst, unsafe.Pointer(&v), c.encoding)
	if err != nil {
		return dst, fmt.Errorf("wire: %w", err)
	}
	return out, nil
}

func (c structCodec[T]) Decode(data []byte) (T, error) {
	var v T
	rest, err := c.root.decode(data, unsafe.Pointer(&v), c.encoding)
	return c.finish(v, rest, err)
}

// finish returns a decoded value, unless there was an error or bytes are left over.
func (c structCodec[T]) finish(v T, rest []byte, err error) (T, error) {
	var zero T
	if err != nil {
		return zero, fmt.Errorf("wire: %w", err)
	}
	if len(rest) > 0 {
		return zero, fmt.Errorf("wire: %s is followed by %d more bytes", c.root.path, len(rest))
	}
	return v, nil
}

func (c structCodec[T]) Layout() string {
	if c.encoding == fixed {
		return stepInLayout.ReplaceAllString(c.root.layout, "")
	}
	return c.root.layout
}

var stepInLayout = regexp.MustCompile(`~\d+/\d+`)

// A roundingCodec is the codec of a type with a round tag. Package online looks for its two
// extra methods.
type roundingCodec[T any] struct{ structCodec[T] }

// Round rounds the tagged fields as a trip through the codec does, and leaves the others alone.
func (c roundingCodec[T]) Round(v T) T {
	c.root.round(unsafe.Pointer(&v))
	return v
}

// Exact returns the codec that T would have without its round tags.
func (c roundingCodec[T]) Exact() Codec[T] { return structCodec[T]{c.root, fixed} }
