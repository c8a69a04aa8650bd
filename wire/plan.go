package wire

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

const (
	defaultMaxString = 64
	maxString        = 255 // so that a length is one byte
)

// A node is the plan for one value.
type node struct {
	kind   reflect.Kind // with every size of number folded into its widest
	size   int          // a number's bytes on the wire, a string's limit, or the count of elements or fields
	width  int          // bytes in memory
	offset uintptr      // in its struct
	parts  []*node      // a struct's fields, or an array's one element
	name   string       // of a field
	path   string       // for errors
	layout string
	step   step // of a float that is rounded
	rounds bool // it is such a float, or has one

	added, holdsAdded bool // see isAdded
}

// withParts returns a copy of an array or a struct, with those parts and all that follows from them.
func (n *node) withParts(parts []*node) *node {
	c := *n
	c.parts = parts
	var fields []string
	for _, part := range parts {
		c.rounds = c.rounds || part.rounds
		c.holdsAdded = c.holdsAdded || part.added || part.holdsAdded
		fields = append(fields, part.name+":"+part.layout)
	}
	if n.kind == reflect.Array {
		c.layout = fmt.Sprintf("[%d]%s", c.size, parts[0].layout)
		return &c
	}
	c.size = len(parts)
	c.layout = "{" + strings.Join(fields, ",") + "}"
	return &c
}

// compile plans type t, under the tag of the field that it is in.
func compile(t reflect.Type, path string, tag tag) (*node, error) {
	if tag.limit != 0 && t.Kind() != reflect.String && t.Kind() != reflect.Array {
		return nil, fmt.Errorf("%s has a max tag, but is not a string", path)
	}
	leaf := func(kind reflect.Kind, size int, layout string) (*node, error) {
		return &node{kind: kind, size: size, width: int(t.Size()), path: path, layout: layout}, nil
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
		if tag.step == (step{}) {
			return leaf(reflect.Float64, size, "f"+bits)
		}
		layout := fmt.Sprintf("f%s~%v", bits, tag.step)
		return &node{kind: reflect.Float64, size: size, width: size, path: path, layout: layout, step: tag.step, rounds: true}, nil
	case reflect.String:
		limit := cmp.Or(tag.limit, defaultMaxString)
		return leaf(reflect.String, limit, "str"+strconv.Itoa(limit))
	case reflect.Array:
		elem, err := compile(t.Elem(), path+"[]", tag)
		if err != nil {
			return nil, err
		}
		array := &node{kind: reflect.Array, size: t.Len(), width: int(t.Size()), path: path}
		return array.withParts([]*node{elem}), nil
	case reflect.Struct:
		return compileFields(t, path, tag.step)
	default:
		return nil, fmt.Errorf(`%s is of kind %s, which is not plain data: tag it wire:"-" or write a Codec`, path, t.Kind())
	}
}

// compileFields plans a struct. Its floats are rounded to the outer step, unless they have their own.
func compileFields(t reflect.Type, path string, outer step) (*node, error) {
	n := &node{kind: reflect.Struct, width: int(t.Size()), path: path}
	var parts []*node
	for i := range t.NumField() {
		f := t.Field(i)
		name, text := path+"."+f.Name, f.Tag.Get("wire")
		if text == "-" || f.Name == "_" {
			continue
		}
		if promotes := f.Anonymous && f.Type.Kind() == reflect.Struct; !f.IsExported() && !promotes {
			return nil, fmt.Errorf(`%s is unexported: export it or tag it wire:"-"`, name)
		}
		own, err := parseTag(text)
		if err != nil {
			return nil, fmt.Errorf("%s has the tag %q: %w", name, text, err)
		}
		part, err := compile(f.Type, name, tag{own.limit, cmp.Or(own.step, outer)})
		if err != nil {
			return nil, err
		}
		if own.step != (step{}) && !part.rounds {
			return nil, fmt.Errorf("%s has a round tag, but holds no float", name)
		}
		part.name = f.Name
		part.offset = f.Offset
		part.added = isAdded(f)
		parts = append(parts, part)
	}
	return n.withParts(parts), nil
}

// A tag is what a field's struct tag asks for. Its zero value asks for nothing.
type tag struct {
	limit int
	step  step
}

func parseTag(text string) (t tag, err error) {
	switch key, value, _ := strings.Cut(text, "="); {
	case text == "":
		return t, nil
	case key == "round":
		t.step, err = parseStep(value)
		return t, err
	case key == "max":
		if t.limit, err = strconv.Atoi(value); err == nil && t.limit >= 1 && t.limit <= maxString {
			return t, nil
		}
	}
	return t, fmt.Errorf(`want "-", "round=STEP", or "max=N" with N from 1 to %d`, maxString)
}
