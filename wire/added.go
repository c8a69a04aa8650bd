package wire

import (
	"reflect"
	"slices"
	"unsafe"
)

// isAdded reports whether a field is one that this module added to a public struct after its first
// release, such as netclient.View.Detail.
func isAdded(f reflect.StructField) bool { return f.Tag.Get("netlerp") == "added" }

// A trailerCodec is the codec of a type that holds added fields. It has the layout and the bytes
// that the type had without them. They follow those bytes as a trailer, unless they are all zero.
type trailerCodec[T any] struct {
	structCodec[T] // without the added fields
	trailer        *node
	whole          *node
}

func newTrailerCodec[T any](whole *node) trailerCodec[T] {
	return trailerCodec[T]{structCodec[T]{whole.withoutAdded(), fixed}, whole.onlyAdded(), whole}
}

func (c trailerCodec[T]) Append(dst []byte, v T) ([]byte, error) {
	head, err := c.structCodec.Append(dst, v)
	if err != nil {
		return dst, err
	}
	out, err := structCodec[T]{c.trailer, fixed}.Append(head, v)
	if !slices.ContainsFunc(out[len(head):], func(b byte) bool { return b != 0 }) {
		return head, err
	}
	return out, err
}

func (c trailerCodec[T]) Decode(data []byte) (T, error) {
	var v T
	rest, err := c.root.decode(data, unsafe.Pointer(&v), fixed)
	if err == nil && len(rest) > 0 {
		rest, err = c.trailer.decode(rest, unsafe.Pointer(&v), fixed)
	}
	return c.finish(v, rest, err)
}

// Inline returns the codec of the second release, which wrote the added fields in their places.
// Package online looks for this method, to play with a peer of that release.
func (c trailerCodec[T]) Inline() Codec[T] { return structCodec[T]{c.whole, fixed} }

// withoutAdded returns the plan of a value less its added fields.
func (n *node) withoutAdded() *node {
	if !n.holdsAdded {
		return n
	}
	var parts []*node
	for _, part := range n.parts {
		if !part.added {
			parts = append(parts, part.withoutAdded())
		}
	}
	return n.withParts(parts)
}

// onlyAdded returns the plan of a value's added fields alone.
func (n *node) onlyAdded() *node {
	var parts []*node
	for _, part := range n.parts {
		if part.added {
			parts = append(parts, part)
		} else if part.holdsAdded {
			parts = append(parts, part.onlyAdded())
		}
	}
	return n.withParts(parts)
}
