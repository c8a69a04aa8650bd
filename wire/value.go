package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"unicode/utf8"
)

func (n *node) append(dst []byte, v reflect.Value, e encoding) (_ []byte, err error) {
	switch n.kind {
	case reflect.Struct:
		for _, field := range n.parts {
			if dst, err = field.append(dst, v.Field(field.index), e); err != nil {
				return nil, err
			}
		}
		return dst, nil
	case reflect.Array:
		for i := range n.size {
			if dst, err = n.parts[0].append(dst, v.Index(i), e); err != nil {
				return nil, err
			}
		}
		return dst, nil
	}
	switch {
	case e == packed:
		return n.appendPacked(dst, v)
	case n.kind == reflect.String:
		s := v.String()
		return append(append(dst, byte(len(s))), s...), n.checkString(s)
	default:
		bits, err := n.bits(v)
		return binary.LittleEndian.AppendUint64(dst, bits)[:len(dst)+n.size], err
	}
}

// decode fills v from the start of data, and returns what is left.
func (n *node) decode(data []byte, v reflect.Value, e encoding) (_ []byte, err error) {
	switch n.kind {
	case reflect.Struct:
		for _, field := range n.parts {
			if data, err = field.decode(data, v.Field(field.index), e); err != nil {
				return nil, err
			}
		}
		return data, nil
	case reflect.Array:
		for i := range n.size {
			if data, err = n.parts[0].decode(data, v.Index(i), e); err != nil {
				return nil, err
			}
		}
		return data, nil
	}
	switch {
	case e == packed:
		return n.decodePacked(data, v)
	case n.kind == reflect.String:
		if len(data) == 0 || len(data) <= int(data[0]) {
			return nil, n.cutShort()
		}
		end := 1 + int(data[0])
		v.SetString(string(data[1:end]))
		return data[end:], n.checkString(v.String())
	default:
		if len(data) < n.size {
			return nil, n.cutShort()
		}
		var word [8]byte
		copy(word[:], data[:n.size])
		return data[n.size:], n.setBits(v, binary.LittleEndian.Uint64(word[:]))
	}
}

func (n *node) bits(v reflect.Value) (uint64, error) {
	switch n.kind {
	case reflect.Bool:
		if v.Bool() {
			return 1, nil
		}
		return 0, nil
	case reflect.Int64:
		return uint64(v.Int()), nil
	case reflect.Uint64:
		return v.Uint(), nil
	default:
		f := v.Float()
		if n.size == 4 {
			return uint64(math.Float32bits(float32(f))), n.checkFloat(f)
		}
		return math.Float64bits(f), n.checkFloat(f)
	}
}

func (n *node) setBits(v reflect.Value, bits uint64) error {
	var fits bool // an int or a uint may have only 32 bits here
	switch n.kind {
	case reflect.Bool:
		fits = bits <= 1
		v.SetBool(bits == 1)
	case reflect.Int64:
		spare := 64 - 8*n.size
		i := int64(bits) << spare >> spare
		fits = !v.OverflowInt(i)
		v.SetInt(i)
	case reflect.Uint64:
		fits = !v.OverflowUint(bits)
		v.SetUint(bits)
	default:
		f := math.Float64frombits(bits)
		if n.size == 4 {
			f = float64(math.Float32frombits(uint32(bits)))
		}
		v.SetFloat(f)
		return n.checkFloat(f)
	}
	if !fits {
		return fmt.Errorf("%s cannot hold %#x", n.path, bits)
	}
	return nil
}

func (n *node) checkFloat(f float64) error {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return fmt.Errorf("%s is %v, not a finite number", n.path, f)
	}
	return nil
}

func (n *node) checkString(s string) error {
	if len(s) > n.size {
		return fmt.Errorf("%s has %d bytes, over its limit of %d", n.path, len(s), n.size)
	}
	if !utf8.ValidString(s) {
		return fmt.Errorf("%s is not valid UTF-8", n.path)
	}
	return nil
}

func (n *node) cutShort() error { return fmt.Errorf("the data ends inside %s", n.path) }
