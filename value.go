package netlerp

import (
	"reflect"

	"github.com/netlerp/netlerp/components"
)

// A Value is one state that belongs to no entity, such as the score or the phase
// of the match. The server writes it, and each client has it as of the time drawn.
// Its fields are tagged and limited as those of a [Kind].
type Value[T any] struct{ kind *Kind[T, *T] }

// NewValue declares a value. It starts as the zero T.
func NewValue[T any](g *Game) *Value[T] {
	sent := planCopy(reflect.TypeFor[T]())
	return &Value[T]{newKind(g, func(*table[T, *T]) storage[T, *T] {
		return &single[T]{list: list[T]{sent: sent}}
	})}
}

// Get returns an end's copy of the value. The pointer stays good. A client's copy
// is zero until it has joined, and while it connects again.
func (v *Value[T]) Get(w World) *T { return &v.kind.table(w).storage.(*single[T]).value }

// single is the storage of a value: a kind that always has one entity.
type single[T any] struct {
	list[T]
	value T
}

func (s *single[T]) handle() handle[*T] { return handle[*T]{pointer: &s.value} }

func (s *single[T]) create(*components.InterpolationBuffer[T]) handle[*T] { return s.handle() }
func (s *single[T]) remove(handle[*T])                                    { s.write(&s.value, new(T)) }
func (s *single[T]) appendAll(dst []handle[*T]) []handle[*T]              { return append(dst, s.handle()) }
func (s *single[T]) get(h handle[*T]) (*T, bool)                          { return h.pointer, h.pointer != nil }
