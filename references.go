package netlerp

import (
	"reflect"

	"github.com/netlerp/netlerp/internal/fields"
	"github.com/netlerp/netlerp/netclient"
)

// A referable is one end's entities of a kind that lives in an ECS world.
// Each method returns 0 for what is not among them.
type referable interface {
	idOfEntity(entity uint64) netclient.ID
	entityOfID(id netclient.ID) uint64
}

// references are the offsets at which a T refers to entities of the ECS world.
// In the game such a field holds an entity, and on the network that entity's ID.
type references[T any] []uintptr

func referencesIn[T any](g *Game) (r references[T]) {
	all, _ := fields.Of(reflect.TypeFor[T]()) // a wrong tag is reported where it matters
	for _, f := range all {
		if g.ecs != nil && f.Type == g.ecs.entityType && !f.Unsent {
			r = append(r, f.Offset)
		}
	}
	return r
}

// toIDs readies a value for the network.
func (r references[T]) toIDs(e *end, value *T) {
	for _, offset := range r {
		field := fields.At[uint64](value, offset)
		*field = uint64(e.idOf(*field))
	}
}

// toEntities readies a value for the game. What is gone or unseen becomes the zero entity.
func (r references[T]) toEntities(e *end, value *T) {
	for _, offset := range r {
		field := fields.At[uint64](value, offset)
		*field = e.entityOf(netclient.ID(*field))
	}
}

// keepUnseen restores the IDs that value lost by a trip through a client's
// world, which has no entity for them. before is the value ahead of that trip.
func (r references[T]) keepUnseen(e *end, value, before *T) {
	for _, offset := range r {
		field, id := fields.At[netclient.ID](value, offset), *fields.At[netclient.ID](before, offset)
		if *field == 0 && e.entityOf(id) == 0 {
			*field = id
		}
	}
}

func (e *end) idOf(entity uint64) (id netclient.ID) {
	for i := 0; i < len(e.bound) && entity != 0 && id == 0; i++ {
		id = e.bound[i].idOfEntity(entity)
	}
	return id
}

func (e *end) entityOf(id netclient.ID) (entity uint64) {
	for i := 0; i < len(e.bound) && id != 0 && entity == 0; i++ {
		entity = e.bound[i].entityOfID(id)
	}
	return entity
}
