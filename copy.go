package netlerp

import (
	"reflect"
	"unsafe"

	"github.com/netlerp/netlerp/internal/fields"
)

// A copyPlan copies the fields of one type that are sent. Those tagged wire:"-"
// are each end's own, such as a sprite, and are left alone.
type copyPlan struct {
	spans   []span    // of numbers and bools
	strings []uintptr // apart, for the garbage collector must see a pointer move
}

type span struct{ from, to uintptr }

// planCopy takes any type. If package wire refuses that type, the plan never runs.
func planCopy(t reflect.Type) (p copyPlan) {
	all, _ := fields.Of(t)
	adjacent := false
	for _, f := range all {
		isString := f.Type.Kind() == reflect.String
		switch {
		case f.Unsent:
		case isString:
			p.strings = append(p.strings, f.Offset)
		case adjacent:
			p.spans[len(p.spans)-1].to = f.Offset + f.Type.Size()
		default:
			p.spans = append(p.spans, span{f.Offset, f.Offset + f.Type.Size()})
		}
		adjacent = !f.Unsent && !isString
	}
	return p
}

func (p *copyPlan) copy(to, from unsafe.Pointer) {
	for _, s := range p.spans {
		copy(s.in(to), s.in(from))
	}
	for _, offset := range p.strings {
		*(*string)(unsafe.Add(to, offset)) = *(*string)(unsafe.Add(from, offset))
	}
}

func (s span) in(value unsafe.Pointer) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(value, s.from)), s.to-s.from)
}
