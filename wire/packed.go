package wire

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"
)

// A packed value is nothing but signed varints, so that package online can send the difference
// of each from its earlier value. A string is its length, and then a number for each few bytes.
const bytesPerNumber = 6

func (n *node) appendPacked(dst []byte, p unsafe.Pointer) ([]byte, error) {
	if n.kind == reflect.String {
		s := *(*string)(p)
		dst = binary.AppendVarint(dst, int64(len(s)))
		for i := 0; i < len(s); i += bytesPerNumber {
			var word [8]byte
			copy(word[:bytesPerNumber], s[i:])
			dst = binary.AppendVarint(dst, int64(binary.LittleEndian.Uint64(word[:])))
		}
		return dst, n.checkString(s)
	}
	bits := n.load(p)
	if err := n.check(bits); err != nil || !n.rounds {
		return binary.AppendVarint(dst, int64(bits)), err
	}
	steps, ok := n.step.count(n.float(bits))
	if !ok {
		return nil, n.tooLarge(n.float(bits))
	}
	return binary.AppendVarint(dst, steps), nil
}

func (n *node) decodePacked(data []byte, p unsafe.Pointer) ([]byte, error) {
	number, size := binary.Varint(data)
	switch {
	case size <= 0:
		return nil, n.cutShort()
	case n.kind == reflect.String:
		return n.decodePackedString(data[size:], uint64(number), p)
	case !n.rounds:
		n.store(p, uint64(number))
		return data[size:], n.check(uint64(number))
	case number < -maxSteps || number > maxSteps:
		return nil, n.tooLarge(n.step.times(number))
	default:
		n.storeFloat(p, n.step.times(number))
		return data[size:], nil
	}
}

func (n *node) decodePackedString(data []byte, length uint64, p unsafe.Pointer) ([]byte, error) {
	if length > uint64(n.size) {
		return nil, n.tooLong(length)
	}
	var buffer [maxString + 8]byte
	for i := uint64(0); i < length; i += bytesPerNumber {
		number, size := binary.Varint(data)
		if size <= 0 {
			return nil, n.cutShort()
		}
		binary.LittleEndian.PutUint64(buffer[i:], uint64(number))
		data = data[size:]
	}
	return data, n.storeString(p, string(buffer[:length]))
}

func (n *node) tooLarge(f float64) error {
	return fmt.Errorf("%s is %v, too large to round to steps of %v", n.path, f, n.step)
}
