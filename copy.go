package netlerp

import (
	"reflect"
	"unsafe"

	"github.com/netlerp/netlerp/internal/fields"
)

// A copyPlan copies the fields of one type that are sent. Those tagged wire:"-"
// are each end's own, such as a sprite, and are left alone.
type copyPlan []copied

type copied struct {
	offset, size uintptr
	isString     bool
}

// planCopy takes any type. If package wire refuses that type, the plan never runs.
func planCopy(t reflect.Type) (plan copyPlan) {
	all, _ := fields.Of(t)
	for _, f := range all {
		if !f.Unsent {
			plan = append(plan, copied{f.Offset, f.Type.Size(), f.Type.Kind() == reflect.String})
		}
	}
	return plan
}

func (plan copyPlan) copy(to, from unsafe.Pointer) {
	for _, f := range plan {
		to, from := unsafe.Add(to, f.offset), unsafe.Add(from, f.offset)
		switch {
		case f.isString:
			*(*string)(to) = *(*string)(from)
		case f.size == 8:
			*(*uint64)(to) = *(*uint64)(from)
		case f.size == 4:
			*(*uint32)(to) = *(*uint32)(from)
		case f.size == 2:
			*(*uint16)(to) = *(*uint16)(from)
		default:
			*(*uint8)(to) = *(*uint8)(from)
		}
	}
}
