package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"unicode/utf8"
	"unsafe"
)

// These methods take a pointer to a value of the node's own type. With reflect.Value in its place,
// a snapshot takes over twice as long to decode, and allocates for each entity.

func (n *node) append(dst []byte, p unsafe.Pointer, e encoding) (_ []byte, err error) {
	switch {
	case n.kind == reflect.Struct || n.kind == reflect.Array:
		for i := 0; i < n.size && err == nil; i++ {
			part, at := n.part(i, p)
			dst, err = part.append(dst, at, e)
		}
		return dst, err
	case e == packed:
		return n.appendPacked(dst, p)
	case n.kind == reflect.String:
		s := *(*string)(p)
		return append(append(dst, byte(len(s))), s...), n.checkString(s)
	default:
		bits := n.load(p)
		return binary.LittleEndian.AppendUint64(dst, bits)[:len(dst)+n.size], n.check(bits)
	}
}

// decode fills the value from the start of data, and returns what is left.
func (n *node) decode(data []byte, p unsafe.Pointer, e encoding) (_ []byte, err error) {
	switch {
	case n.kind == reflect.Struct || n.kind == reflect.Array:
		for i := 0; i < n.size && err == nil; i++ {
			part, at := n.part(i, p)
			data, err = part.decode(data, at, e)
		}
		return data, err
	case e == packed:
		return n.decodePacked(data, p)
	case n.kind == reflect.String:
		if len(data) == 0 || len(data) <= int(data[0]) {
			return nil, n.cutShort()
		}
		end := 1 + int(data[0])
		return data[end:], n.storeString(p, string(data[1:end]))
	case len(data) < n.size:
		return nil, n.cutShort()
	default:
		var word [8]byte
		copy(word[:], data[:n.size])
		bits := n.extend(binary.LittleEndian.Uint64(word[:]), n.size)
		n.store(p, bits)
		return data[n.size:], n.check(bits)
	}
}

// part returns a struct's field or an array's element, and where it is.
func (n *node) part(i int, p unsafe.Pointer) (*node, unsafe.Pointer) {
	if n.kind == reflect.Array {
		return n.parts[0], unsafe.Add(p, i*n.parts[0].width)
	}
	return n.parts[i], unsafe.Add(p, n.parts[i].offset)
}

// load returns the bits of a number or a bool, with the sign of a signed integer extended.
func (n *node) load(p unsafe.Pointer) (bits uint64) {
	switch n.width {
	case 1:
		bits = uint64(*(*uint8)(p))
	case 2:
		bits = uint64(*(*uint16)(p))
	case 4:
		bits = uint64(*(*uint32)(p))
	default:
		bits = *(*uint64)(p)
	}
	return n.extend(bits, n.width)
}

func (n *node) store(p unsafe.Pointer, bits uint64) {
	switch n.width {
	case 1:
		*(*uint8)(p) = uint8(bits)
	case 2:
		*(*uint16)(p) = uint16(bits)
	case 4:
		*(*uint32)(p) = uint32(bits)
	default:
		*(*uint64)(p) = bits
	}
}

// extend keeps so many of the low bytes, and fills the rest with zeros or the sign.
func (n *node) extend(bits uint64, size int) uint64 {
	spare := (64 - 8*size) & 63
	if n.kind == reflect.Int64 {
		return uint64(int64(bits) << spare >> spare)
	}
	return bits << spare >> spare
}

func (n *node) float(bits uint64) float64 {
	if n.size == 4 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (n *node) storeFloat(p unsafe.Pointer, f float64) {
	if n.size == 4 {
		*(*float32)(p) = float32(f)
	} else {
		*(*float64)(p) = f
	}
}

// check reports bits that are not a value of the node's. An int or a uint may have only 32 here.
func (n *node) check(bits uint64) error {
	if n.extend(bits, n.width) != bits || n.kind == reflect.Bool && bits > 1 {
		return fmt.Errorf("%s cannot hold %#x", n.path, bits)
	}
	if f := n.float(bits); n.kind == reflect.Float64 && (math.IsNaN(f) || math.IsInf(f, 0)) {
		return fmt.Errorf("%s is %v, not a finite number", n.path, f)
	}
	return nil
}

func (n *node) storeString(p unsafe.Pointer, s string) error {
	*(*string)(p) = s
	return n.checkString(s)
}

func (n *node) checkString(s string) error {
	if len(s) > n.size {
		return n.tooLong(uint64(len(s)))
	}
	if !utf8.ValidString(s) {
		return fmt.Errorf("%s is not valid UTF-8", n.path)
	}
	return nil
}

func (n *node) tooLong(length uint64) error {
	return fmt.Errorf("%s has %d bytes, over its limit of %d", n.path, length, n.size)
}

func (n *node) cutShort() error { return fmt.Errorf("the data ends inside %s", n.path) }
