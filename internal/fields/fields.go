// Package fields lists the numbers, strings and other leaves of a type, with
// what their struct tags say of them. It is the one place that reads net tags.
// Reflection runs once, when a type is declared; after that, a [Field] is an offset.
package fields

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// A Role is the word in a net tag. Package tags says what each means.
type Role string

// The roles. A field with no tag is stepped.
const (
	Step     Role = "step"
	Position Role = "position"
	Blend    Role = "blend"
	Angle    Role = "angle"
	Degrees  Role = "degrees"
	Key      Role = "key"
	Carrier  Role = "carrier"
	Press    Role = "press"
)

var roles = []Role{Position, Blend, Angle, Degrees, Step, Key, Carrier, Press}

// Blends reports whether the role's floats are drawn between two samples.
func (r Role) Blends() bool { return r == Position || r == Blend || r == Angle || r == Degrees }

// fits reports whether a leaf can have the role, and names those that can.
func (r Role) fits(kind reflect.Kind) (ok bool, want string) {
	switch {
	case r.Blends():
		return isFloat(kind), "float"
	case r == Key:
		return kind >= reflect.Bool && kind <= reflect.Uint64 || kind == reflect.String, "integer, bool or string"
	case r == Carrier:
		return kind == reflect.Uint64, "reference to an entity"
	case r == Press:
		return kind == reflect.Bool, "bool"
	}
	return true, ""
}

// A Field is a part of a value that is neither a struct nor an array.
type Field struct {
	Path   string // such as "game.Ship.Pos.X"
	Type   reflect.Type
	Offset uintptr
	Role   Role
	Wrap   float64 // the period of a float that wraps, or 0
	Round  float64 // the step that package wire rounds it to, or 0
	Unsent bool    // it is tagged wire:"-"

	// Optional says that the field counts only while the bool at offset Has is true.
	Optional bool
	Has      uintptr
}

// IsFloat reports whether the field is a float of either size.
func (f Field) IsFloat() bool { return isFloat(f.Type.Kind()) }

func isFloat(kind reflect.Kind) bool { return kind == reflect.Float32 || kind == reflect.Float64 }

// Of lists the fields of t in order. The error names the field, and the remedy.
func Of(t reflect.Type) ([]Field, error) {
	return appendLeaves(nil, Field{Path: t.String(), Type: t, Role: Step})
}

// With returns the fields that have a role.
func With(all []Field, role Role) []Field {
	return slices.DeleteFunc(slices.Clone(all), func(f Field) bool { return f.Role != role })
}

// IsOptional reports whether t has the shape of netlerp.Optional.
func IsOptional(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 &&
		t.Field(0).Name == "Has" && t.Field(0).Type.Kind() == reflect.Bool && t.Field(1).Name == "Value"
}

// At returns the T that lies at an offset in *value.
func At[T, S any](value *S, offset uintptr) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(value), offset))
}

// Comparer returns a function that reports whether two values agree in some
// fields, each of which is an integer, a bool or a string.
func Comparer[S any](compared []Field) func(a, b S) bool {
	return func(a, b S) bool {
		for i := range compared {
			if f := &compared[i]; text(f, &a) != text(f, &b) {
				return false
			}
		}
		return true
	}
}

// text is a string field itself, or the bytes of any other.
func text[S any](f *Field, value *S) string {
	if f.Type.Kind() == reflect.String {
		return *At[string](value, f.Offset)
	}
	return unsafe.String(At[byte](value, f.Offset), f.Type.Size())
}

// appendLeaves adds the leaves of f, which inherit its tags.
func appendLeaves(leaves []Field, f Field) (_ []Field, err error) {
	switch f.Type.Kind() {
	case reflect.Struct:
		for i := 0; i < f.Type.NumField() && err == nil; i++ {
			leaves, err = appendMember(leaves, f, f.Type.Field(i))
		}
	case reflect.Array:
		for i := 0; i < f.Type.Len() && err == nil; i++ {
			element := f
			element.Path = fmt.Sprintf("%s[%d]", f.Path, i)
			element.Type = f.Type.Elem()
			element.Offset += uintptr(i) * element.Type.Size()
			leaves, err = appendLeaves(leaves, element)
		}
	default:
		if ok, _ := f.Role.fits(f.Type.Kind()); !ok {
			f.Role = Step
		}
		leaves = append(leaves, f)
	}
	return leaves, err
}

func appendMember(leaves []Field, outer Field, member reflect.StructField) ([]Field, error) {
	f := outer
	f.Path += "." + member.Name
	f.Type = member.Type
	f.Offset += member.Offset
	if IsOptional(outer.Type) && member.Name == "Value" {
		f.Optional, f.Has = true, outer.Offset
	}
	f.readWireTag(member.Tag.Get("wire"))
	f.Unsent = f.Unsent || member.Name == "_"

	tag, tagged := member.Tag.Lookup("net")
	if !tagged {
		return appendLeaves(leaves, f)
	}
	if err := f.readNetTag(tag); err != nil {
		return nil, fmt.Errorf("%s has the tag net:%q: %w", f.Path, tag, err)
	}
	first := len(leaves)
	leaves, err := appendLeaves(leaves, f)
	if _, want := f.Role.fits(reflect.Invalid); err == nil && want != "" && len(With(leaves[first:], f.Role)) == 0 {
		err = fmt.Errorf("%s has the tag net:%q, but holds no %s: change its type, or drop the tag", f.Path, tag, want)
	}
	return leaves, err
}

// readWireTag notes what it understands. Package wire reports the mistakes.
func (f *Field) readWireTag(tag string) {
	f.Unsent = f.Unsent || tag == "-"
	if text, ok := strings.CutPrefix(tag, "round="); ok {
		if step, ok := new(big.Rat).SetString(text); ok {
			f.Round, _ = step.Float64()
		}
	}
}

func (f *Field) readNetTag(tag string) error {
	word, option, hasOption := strings.Cut(tag, ",")
	f.Role, f.Wrap = Role(word), 0
	switch {
	case strings.Contains(tag, "round=") || strings.Contains(tag, "max=") || tag == "-":
		return fmt.Errorf(`"round", "max" and "-" belong in a wire tag, as in %s`, "`net:\"position\" wire:\"round=1/4\"`")
	case !slices.Contains(roles, f.Role):
		return fmt.Errorf("want one of %v", roles)
	case !hasOption:
		return nil
	}
	text, wraps := strings.CutPrefix(option, "wrap=")
	period, err := strconv.ParseUint(text, 10, 32)
	if !wraps || err != nil || period == 0 || f.Role != Position && f.Role != Blend {
		return fmt.Errorf(`the only option is "wrap=N", after %q or %q, with N a whole number above 0`, Position, Blend)
	}
	f.Wrap = float64(period)
	return nil
}
