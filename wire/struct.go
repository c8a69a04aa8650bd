package wire

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

const (
	defaultMaxString = 64
	maxString        = 255 // so that a length is one byte
)

// Struct returns a codec for T, which may be made of bools, integers, floats, strings, arrays
// and structs, named or not. Anything else, and any unexported field, is an error that names it.
//
// Every value crosses exactly. A float must be finite, because one NaN in an input would spread
// through a server's world. A string must be UTF-8 of at most 64 bytes. Tags adjust a field:
//
//	Chat   string        `wire:"max=200"` // another limit, up to 255
//	Sprite *ebiten.Image `wire:"-"`       // not sent; zero on arrival
func Struct[T any]() (Codec[T], error) {
	t := reflect.TypeFor[T]()
	root, err := compile(t, t.String(), 0)
	if err != nil {
		return nil, fmt.Errorf("wire: %w", err)
	}
	return structCodec[T]{root}, nil
}

type structCodec[T any] struct{ root *node }

func (c structCodec[T]) Append(dst []byte, v T) ([]byte, error) {
	out, err := c.root.append(dst, reflect.ValueOf(&v).Elem())
	if err != nil {
		return dst, fmt.Errorf("wire: %w", err)
	}
	return out, nil
}

func (c structCodec[T]) Decode(data []byte) (T, error) {
	var v, zero T
	rest, err := c.root.decode(data, reflect.ValueOf(&v).Elem())
	if err != nil {
		return zero, fmt.Errorf("wire: %w", err)
	}
	if len(rest) > 0 {
		return zero, fmt.Errorf("wire: %s is followed by %d more bytes", c.root.path, len(rest))
	}
	return v, nil
}

func (c structCodec[T]) Layout() string { return c.root.layout }

// A node is the plan for one value.
type node struct {
	kind   reflect.Kind // with every size of number folded into its widest
	size   int          // a number's bytes, a string's limit or an array's length
	index  int          // among its struct's fields
	parts  []*node      // a struct's fields, or an array's one element
	path   string       // for errors
	layout string
}

// compile plans type t. A limit other than 0 comes from a tag, and is for strings.
func compile(t reflect.Type, path string, limit int) (*node, error) {
	if limit != 0 && t.Kind() != reflect.String && t.Kind() != reflect.Array {
		return nil, fmt.Errorf("%s has a max tag, but is not a string", path)
	}
	leaf := func(kind reflect.Kind, size int, layout string) (*node, error) {
		return &node{kind: kind, size: size, path: path, layout: layout}, nil
	}
	size := int(t.Size())
	if t.Kind() == reflect.Int || t.Kind() == reflect.Uint {
		size = 8 // on every platform
	}
	bits := strconv.Itoa(8 * size)

	switch t.Kind() {
	case reflect.Bool:
		return leaf(reflect.Bool, 1, "bool")
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return leaf(reflect.Int64, size, "i"+bits)
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return leaf(reflect.Uint64, size, "u"+bits)
	case reflect.Float32, reflect.Float64:
		return leaf(reflect.Float64, size, "f"+bits)
	case reflect.String:
		if limit == 0 {
			limit = defaultMaxString
		}
		return leaf(reflect.String, limit, "str"+strconv.Itoa(limit))
	case reflect.Array:
		elem, err := compile(t.Elem(), path+"[]", limit)
		if err != nil {
			return nil, err
		}
		layout := fmt.Sprintf("[%d]%s", t.Len(), elem.layout)
		return &node{kind: reflect.Array, size: t.Len(), parts: []*node{elem}, path: path, layout: layout}, nil
	case reflect.Struct:
		return compileFields(t, path)
	default:
		return nil, fmt.Errorf(`%s is of kind %s, which is not plain data: tag it wire:"-" or write a Codec`, path, t.Kind())
	}
}

func compileFields(t reflect.Type, path string) (*node, error) {
	n := &node{kind: reflect.Struct, path: path}
	var layouts []string
	for i := range t.NumField() {
		f := t.Field(i)
		name, tag := path+"."+f.Name, f.Tag.Get("wire")
		if tag == "-" || f.Name == "_" {
			continue
		}
		if promotes := f.Anonymous && f.Type.Kind() == reflect.Struct; !f.IsExported() && !promotes {
			return nil, fmt.Errorf(`%s is unexported: export it or tag it wire:"-"`, name)
		}
		limit, ok := parseLimit(tag)
		if !ok {
			return nil, fmt.Errorf(`%s has the tag %q: want "-", or "max=N" with N from 1 to %d`, name, tag, maxString)
		}
		part, err := compile(f.Type, name, limit)
		if err != nil {
			return nil, err
		}
		part.index = i
		n.parts = append(n.parts, part)
		layouts = append(layouts, f.Name+":"+part.layout)
	}
	n.layout = "{" + strings.Join(layouts, ",") + "}"
	return n, nil
}

func parseLimit(tag string) (limit int, ok bool) {
	if tag == "" {
		return 0, true
	}
	digits, found := strings.CutPrefix(tag, "max=")
	limit, err := strconv.Atoi(digits)
	return limit, found && err == nil && limit >= 1 && limit <= maxString
}
