package netlerp

import (
	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/netclient"
)

// A storage is where one end keeps the entities of a kind: in the game's ECS world, or in a list.
type storage[S any, R comparable] interface {
	// create makes an entity. A client gives it a buffer.
	create(buffer *components.InterpolationBuffer[S]) handle[R]
	remove(handle[R])
	appendAll([]handle[R]) []handle[R]
	// get returns false for an entity that has been removed.
	get(handle[R]) (R, bool)
	// handleOf returns false for what is not a live entity of the kind.
	handleOf(R) (handle[R], bool)
	// handleOfEntity is handleOf for a reference.
	handleOfEntity(entity uint64) (handle[R], bool)

	// read and write copy the fields that are sent.
	read(from R, to *S) error
	write(to R, from *S)
}

// A handle names an entity for good, which an entry does not: an ECS recycles
// those. An ECS world sets the one field, and a list the other.
type handle[R comparable] struct {
	entity  uint64
	pointer R
}

// A record is what an end knows of an entity.
type record[S any, R comparable] struct {
	id     netclient.ID
	handle handle[R]

	// On a server:
	owner     *Player // whose step made it
	teleports uint8
	steppedAt int // the last tick in which a player's step was due for it
	listedAt  int // the last tick whose snapshot had it

	// On a client:
	shown *shown[S] // nil if the entity is there for one step only
}

// A table pairs one end's entities of a kind with their IDs.
type table[S any, R comparable] struct {
	kind     *Kind[S, R]
	end      *end
	side     side[S, R]
	storage  storage[S, R]
	byID     map[netclient.ID]*record[S, R]
	byHandle map[handle[R]]*record[S, R]
	newID    func() netclient.ID // nil on a client

	created  []handle[R]    // by the step that is running
	walking  []handle[R]    // a stack of the lists that each is going through
	excepted []netclient.ID // by the Hit that is running
	scratch  S
}

func newTable[S any, R comparable](k *Kind[S, R], e *end) *table[S, R] {
	t := &table[S, R]{kind: k, end: e, byID: map[netclient.ID]*record[S, R]{}, byHandle: map[handle[R]]*record[S, R]{}}
	t.storage = k.newStorage(t)
	return t
}

// noteCreated is told by the storage of each new entity.
func (t *table[S, R]) noteCreated(h handle[R]) {
	if t.end.stepping {
		t.created = append(t.created, h)
	}
}

func (t *table[S, R]) track(r *record[S, R]) *record[S, R] {
	t.byID[r.id], t.byHandle[r.handle] = r, r
	return r
}

func (t *table[S, R]) forget(r *record[S, R]) {
	if t.byID[r.id] == r {
		delete(t.byID, r.id)
	}
	delete(t.byHandle, r.handle)
}

// recordOf returns a live entity's record. A server makes one when it first
// meets the entity. A client has none for what its own game has made.
func (t *table[S, R]) recordOf(h handle[R], alive bool) *record[S, R] {
	if !alive {
		return nil
	}
	r := t.byHandle[h]
	if r == nil && t.newID != nil {
		r = t.track(&record[S, R]{id: t.newID(), handle: h})
	}
	return r
}

func (t *table[S, R]) id(entity R) netclient.ID {
	if r := t.recordOf(t.storage.handleOf(entity)); r != nil {
		return r.id
	}
	return 0
}

func (t *table[S, R]) find(id netclient.ID) (entity R, ok bool) {
	if r := t.byID[id]; r != nil {
		return t.storage.get(r.handle)
	}
	return entity, false
}

func (t *table[S, R]) idOfEntity(entity uint64) netclient.ID {
	if r := t.recordOf(t.storage.handleOfEntity(entity)); r != nil {
		return r.id
	}
	return 0
}

func (t *table[S, R]) entityOfID(id netclient.ID) uint64 {
	if _, ok := t.find(id); ok {
		return t.byID[id].handle.entity
	}
	return 0
}

// each visits the entities that there were when it began, less those removed since.
func (t *table[S, R]) each(visit func(handle[R], R) bool) {
	first := len(t.walking)
	t.walking = t.storage.appendAll(t.walking)
	defer func() { t.walking = t.walking[:first] }()
	for _, h := range t.walking[first:] {
		if entity, ok := t.storage.get(h); ok && !visit(h, entity) {
			return
		}
	}
}

// load returns an entity's state, with IDs for its references. It is good until the next load or save.
func (t *table[S, R]) load(entity R) (*S, error) {
	t.scratch = *new(S)
	err := t.storage.read(entity, &t.scratch)
	t.kind.references.toIDs(t.end, &t.scratch)
	return &t.scratch, err
}

// save is the reverse of load.
func (t *table[S, R]) save(entity R, state *S) {
	t.scratch = *state
	t.kind.references.toEntities(t.end, &t.scratch)
	t.storage.write(entity, &t.scratch)
}
