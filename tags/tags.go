// Package tags makes a state's blend function, position and tolerance from its
// struct tags. It is for a game with its own server, and imports no transport.
// Package netlerp reads the same tags.
//
//	type Ship struct {
//		Pos    gmath.Vec `net:"position"`
//		Aim    gmath.Rad `net:"angle"`
//		Shield float64   `net:"blend"`
//		Health int
//	}
//
// A tag on a struct or an array holds for everything in it that has no tag of its own.
//
//	position  the two floats that are drawn on curves, and guessed ahead
//	blend     floats that are blended along a straight line
//	angle     radians, which turn the short way round
//	degrees   the same, in degrees
//	step      changes when the time drawn reaches its snapshot, as an untagged field does
//
// On a map without edges, add the period to each coordinate: `net:"position,wrap=800"`.
// The tags key, carrier and press are package netlerp's; here they mean step.
package tags

import (
	"fmt"
	"math"
	"reflect"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/fields"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// leastTolerance covers two processors that round differently.
const leastTolerance = 0.01

// A Type is what the tags of S say. It never changes, and is safe for concurrent use.
type Type[S any] struct {
	blended  []float
	position []float // none, or x and y
}

// A float is a field that is blended.
type float struct {
	offset    uintptr
	narrow    bool // it is a float32
	angle     bool // it is in radians
	optional  bool
	has       uintptr
	period    float64 // 0 unless it wraps, or is an angle
	tolerance float64
}

// Read reads the tags of S. The error names the type, the field and the remedy.
func Read[S any]() (*Type[S], error) {
	all, err := fields.Of(reflect.TypeFor[S]())
	if err == nil {
		err = checkPosition(fields.With(all, fields.Position))
	}
	if err != nil {
		return nil, err
	}
	t := new(Type[S])
	for _, f := range all {
		if f.Role.Blends() {
			t.blended = append(t.blended, newFloat(f))
		}
		if f.Role == fields.Position {
			t.position = append(t.position, newFloat(f))
		}
	}
	return t, nil
}

func checkPosition(p []fields.Field) error {
	switch {
	case len(p) == 0:
		return nil
	case len(p) == 1:
		return fmt.Errorf(`%s is half a position: tag a second float net:"position", or this one net:"blend"`, p[0].Path)
	case len(p) > 2:
		return fmt.Errorf(`%s is a second position, after %s and %s: tag it net:"blend"`, p[2].Path, p[0].Path, p[1].Path)
	case p[0].Type.Kind() != p[1].Type.Kind():
		return fmt.Errorf("%s and %s are a position, but of different sizes: give them one type", p[0].Path, p[1].Path)
	case p[0].Optional || p[1].Optional:
		return fmt.Errorf(`%s is an optional position: take it out of the Optional, or tag it net:"blend"`, p[0].Path)
	}
	return nil
}

func newFloat(f fields.Field) float {
	period := f.Wrap
	switch f.Role {
	case fields.Angle:
		period = 2 * math.Pi
	case fields.Degrees:
		period = 360
	}
	return float{
		offset:    f.Offset,
		narrow:    f.Type.Kind() == reflect.Float32,
		angle:     f.Role == fields.Angle,
		optional:  f.Optional,
		has:       f.Has,
		period:    period,
		tolerance: max(leastTolerance, f.Round),
	}
}

// Blend is the blend function: the tagged floats at t between a and b, and the other fields of a.
func (t *Type[S]) Blend(a, b S, at float64) S {
	for i := range t.blended {
		switch f := &t.blended[i]; {
		case f.optional && !inBoth(f, &a, &b):
		case f.narrow:
			mix(f, fields.At[float32](&a, f.offset), *fields.At[float32](&b, f.offset), at)
		case f.period == 0: // the usual case, which is worth saving a call for
			x := fields.At[float64](&a, f.offset)
			*x = blend.Float(*x, *fields.At[float64](&b, f.offset), at)
		default:
			mix(f, fields.At[float64](&a, f.offset), *fields.At[float64](&b, f.offset), at)
		}
	}
	return a
}

func inBoth[S any](f *float, a, b *S) bool {
	return *fields.At[bool](a, f.has) && *fields.At[bool](b, f.has)
}

func mix[F float32 | float64](f *float, a *F, b F, t float64) {
	if f.angle {
		*a = blend.Radians(*a, b, t)
	} else {
		*a = blend.Wrap(*a, b, F(f.period), t)
	}
}

func value[S any](f *float, s *S) float64 {
	if f.narrow {
		return float64(*fields.At[float32](s, f.offset))
	}
	return *fields.At[float64](s, f.offset)
}

// Same is the tolerance of a predictor or a group. It reports whether each
// blended float of a is within 0.01 of b's, or within its round tag's step if that is more.
func (t *Type[S]) Same(a, b S) bool {
	for i := range t.blended {
		f := &t.blended[i]
		apart := value(f, &a) - value(f, &b)
		if f.period > 0 {
			apart = math.Remainder(apart, f.period)
		}
		if near := math.Abs(apart) <= f.tolerance; !near && (!f.optional || inBoth(f, &a, &b)) {
			return false
		}
	}
	return true
}

// Position returns the position of s, or false if S has none.
func (t *Type[S]) Position(s S) (x, y float64, ok bool) {
	if t.position == nil {
		return 0, 0, false
	}
	return value(&t.position[0], &s), value(&t.position[1], &s), true
}

// WithPosition returns s at another position, or as it is if S has none.
func (t *Type[S]) WithPosition(s S, x, y float64) S {
	to := [2]float64{x, y}
	for i, f := range t.position {
		if f.narrow {
			*fields.At[float32](&s, f.offset) = float32(to[i])
		} else {
			*fields.At[float64](&s, f.offset) = to[i]
		}
	}
	return s
}

// NewStream adds a stream to a client, with the blend function and the position.
func (t *Type[S]) NewStream(client *netclient.Client) *netclient.Stream[S] {
	stream := netclient.NewStream(client, t.blendOrNil())
	if t.position != nil && t.position[0].narrow {
		netclient.SetPosition(stream, locate[float32](t))
	} else if t.position != nil {
		netclient.SetPosition(stream, locate[float64](t))
	}
	return stream
}

// NewCompensator returns a compensator that draws as the streams of [Type.NewStream] do.
func (t *Type[S]) NewCompensator(body func(S) netserver.Circle, config netserver.CompensatorConfig) (*netserver.Compensator[S], error) {
	return t.withPosition(netserver.NewCompensator(t.blendOrNil(), body, config))
}

// NewBoxCompensator is [Type.NewCompensator] for bodies that are boxes.
func (t *Type[S]) NewBoxCompensator(body func(S) netserver.Box, config netserver.CompensatorConfig) (*netserver.Compensator[S], error) {
	return t.withPosition(netserver.NewBoxCompensator(t.blendOrNil(), body, config))
}

func (t *Type[S]) withPosition(c *netserver.Compensator[S], err error) (*netserver.Compensator[S], error) {
	switch {
	case err != nil || t.position == nil:
	case t.position[0].narrow:
		netserver.SetPosition(c, locate[float32](t))
	default:
		netserver.SetPosition(c, locate[float64](t))
	}
	return c, err
}

// blendOrNil is nil for a state that only steps. A stream that blends, and has
// no position, would keep its whole client from guessing.
func (t *Type[S]) blendOrNil() func(a, b S, t float64) S {
	if t.blended == nil {
		return nil
	}
	return t.Blend
}

func locate[F float32 | float64, S any](t *Type[S]) func(*S) (x, y *F) {
	x, y := t.position[0].offset, t.position[1].offset
	return func(s *S) (*F, *F) { return fields.At[F](s, x), fields.At[F](s, y) }
}
