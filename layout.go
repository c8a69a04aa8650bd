package netlerp

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/netlerp/netlerp/internal/fields"
)

// A layout says which component holds each field of a kind's state.
type layout[C any] struct {
	marker   C   // the buffer's component
	required []C // what every entity of the kind has, each once
	parts    []part[C]
}

// A part is one field of a state, and its component.
type part[C any] struct {
	path      string
	component C
	isTag     bool // it has no value to copy
	optional  bool // the bool at has says whether the entity has the component
	has       uintptr

	inState, inComponent uintptr
	sent                 copyPlan
}

func planLayout[S, C any](buffer any, given []component) (l layout[C], err error) {
	state := reflect.TypeFor[S]()
	if state.Kind() != reflect.Struct {
		return l, fmt.Errorf("%v is not a struct: declare one, with a field for each component", state)
	}
	if len(given) > state.NumField() {
		return l, fmt.Errorf("%v has %d fields, and Bind was given %d components for them: add a field for each, or leave the component out", state, state.NumField(), len(given))
	}
	var ok bool
	if l.marker, ok = buffer.(C); !ok || reflect.ValueOf(buffer).IsZero() {
		return l, fmt.Errorf("%v has no buffer component: give Bind one of type components.InterpolationBuffer[%[1]v]", state)
	}
	l.required = []C{l.marker}
	for i := range state.NumField() {
		field := state.Field(i)
		path := fmt.Sprintf("%v.%s", state, field.Name)
		if i >= len(given) || given[i] == nil || reflect.ValueOf(given[i]).IsZero() {
			return l, fmt.Errorf("%s has no component: give Bind one for each field, in order", path)
		}
		p, ok := planPart[C](field, given[i])
		if !ok {
			return l, fmt.Errorf("%s is a %v, but component %d after the buffer holds a %v: give Bind the components in the order of the fields", path, field.Type, i+1, given[i].Typ())
		}
		p.path = path
		if err := l.add(p); err != nil {
			return l, err
		}
	}
	return l, nil
}

func (l *layout[C]) add(p part[C]) error {
	same := func(other part[C]) bool { return any(other.component) == any(p.component) }
	for _, other := range l.parts {
		if same(other) && (other.inComponent == p.inComponent || other.optional || p.optional) {
			return fmt.Errorf("%s has the same component as %s: give each field its own", p.path, other.path)
		}
	}
	if !p.optional && !slices.ContainsFunc(l.parts, same) {
		l.required = append(l.required, p.component)
	}
	l.parts = append(l.parts, p)
	return nil
}

// planPart finds which of the forms that Bind lists a field has, or returns false.
func planPart[C any](field reflect.StructField, c component) (p part[C], ok bool) {
	p.inState, p.has = field.Offset, field.Offset
	held, sent := c.Typ(), field.Type
	switch member, isMember := memberLike(held, field); {
	case held == field.Type:
	case isMember:
		p.inComponent = member.Offset
	case field.Type.Kind() == reflect.Bool && isTag(held):
		p.optional, p.isTag = true, true
	case fields.IsOptional(field.Type) && field.Type.Field(1).Type == held:
		p.optional, sent = true, held
		p.inState += field.Type.Field(1).Offset
	default:
		return p, false
	}
	if field.Tag.Get("wire") != "-" {
		p.sent = planCopy(sent)
	}
	p.component, ok = c.(C)
	return p, ok
}

// memberLike returns the field of t that has the name and type of another.
func memberLike(t reflect.Type, other reflect.StructField) (member reflect.StructField, ok bool) {
	if t.Kind() == reflect.Struct {
		member, ok = t.FieldByName(other.Name)
	}
	return member, ok && len(member.Index) == 1 && member.Type == other.Type
}

// isTag reports whether a component holds nothing, or is one of donburi's NewTag.
func isTag(t reflect.Type) bool {
	return t.Size() == 0 || t.Kind() == reflect.String && t.Name() == "Tag"
}
