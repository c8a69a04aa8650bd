// Package backstage lets package systems reach inside netclient's types without
// their exporting a way in, which would be a promise to every game.
package backstage

// Door holds a T for the type that embeds it, and adds nothing to that type's API.
type Door[T any] struct{ inside T }

func (d *Door[T]) open() *T { return &d.inside }

// Open returns what is behind the Door that owner embeds.
func Open[T any](owner interface{ open() *T }) *T { return owner.open() }
