package wire

import (
	"encoding/binary"
	"fmt"
	"reflect"
)

// A packed value is nothing but signed varints, so that package online can send the difference
// of each from its earlier value. A string is its length, and then a number for each few bytes.
const bytesPerNumber = 6

func (n *node) appendPacked(dst []byte, v reflect.Value) ([]byte, error) {
	switch {
	case n.kind == reflect.String:
		s := v.String()
		dst = binary.AppendVarint(dst, int64(len(s)))
		for i := 0; i < len(s); i += bytesPerNumber {
			var word [8]byte
			copy(word[:bytesPerNumber], s[i:])
			dst = binary.AppendVarint(dst, int64(binary.LittleEndian.Uint64(word[:])))
		}
		return dst, n.checkString(s)
	case n.rounds:
		steps, ok := n.step.count(v.Float())
		if !ok {
			return nil, n.outOfRange(v.Float())
		}
		return binary.AppendVarint(dst, steps), nil
	default:
		bits, err := n.bits(v)
		return binary.AppendVarint(dst, int64(bits)), err
	}
}

func (n *node) decodePacked(data []byte, v reflect.Value) ([]byte, error) {
	number, size := binary.Varint(data)
	if size <= 0 {
		return nil, n.cutShort()
	}
	data = data[size:]
	switch {
	case n.kind == reflect.String:
		return n.decodePackedString(data, uint64(number), v)
	case n.rounds:
		if v.SetFloat(n.step.times(number)); number < -maxSteps || number > maxSteps {
			return nil, n.outOfRange(v.Float())
		}
		return data, nil
	}
	spare := 64 - 8*n.size
	fits := uint64(number)<<spare>>spare == uint64(number)
	if n.kind == reflect.Int64 {
		fits = number<<spare>>spare == number
	}
	if !fits {
		return nil, fmt.Errorf("%s cannot hold %d", n.path, number)
	}
	return data, n.setBits(v, uint64(number))
}

func (n *node) decodePackedString(data []byte, length uint64, v reflect.Value) ([]byte, error) {
	if length > uint64(n.size) {
		return nil, fmt.Errorf("%s has %d bytes, over its limit of %d", n.path, length, n.size)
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
	v.SetString(string(buffer[:length]))
	return data, n.checkString(v.String())
}

func (n *node) outOfRange(f float64) error {
	if err := n.checkFloat(f); err != nil {
		return err
	}
	return fmt.Errorf("%s is %v, too large to round to steps of %v", n.path, f, n.step)
}
