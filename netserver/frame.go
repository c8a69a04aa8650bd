package netserver

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/netclient"
)

// frame is every entity at one moment, in order of ID.
type frame[S any] struct {
	time     time.Duration
	entities []netclient.Entity[S]
}

// sort puts the entities in order. It fails if an ID occurs twice.
func (f *frame[S]) sort() error {
	if f.ascending() == len(f.entities) {
		return nil
	}
	slices.SortFunc(f.entities, func(a, b netclient.Entity[S]) int { return cmp.Compare(a.ID, b.ID) })
	if i := f.ascending(); i < len(f.entities) {
		return fmt.Errorf("entity %d occurs twice", f.entities[i].ID)
	}
	return nil
}

// ascending is the length of the leading run of strictly rising IDs.
func (f *frame[S]) ascending() int {
	for i := 1; i < len(f.entities); i++ {
		if f.entities[i].ID <= f.entities[i-1].ID {
			return i
		}
	}
	return len(f.entities)
}

// find returns the entity with the given id, or nil, and the index where the
// next id would be. Passing that back as the hint makes a pass in id order linear.
func (f *frame[S]) find(id netclient.ID, hint int) (e *netclient.Entity[S], next int) {
	if hint >= len(f.entities) || f.entities[hint].ID != id {
		hint = sort.Search(len(f.entities), func(i int) bool { return f.entities[i].ID >= id })
		if hint == len(f.entities) || f.entities[hint].ID != id {
			return nil, hint
		}
	}
	return &f.entities[hint], hint + 1
}

// upTo counts the frames at or before t.
func (c *Compensator[S]) upTo(t time.Duration) int {
	return sort.Search(len(c.frames), func(i int) bool { return c.frames[i].time > t })
}

// sentFrame is a recorded frame, less the entities that a client was not sent.
type sentFrame[S any] struct {
	frame[S]
	log      *SentLog[S]   // nil if it was sent them all
	listedAt time.Duration // the snapshot in the log that says which
}

// sample is e, one of the frame's entities, as the client's buffer took it.
func (f *sentFrame[S]) sample(e *netclient.Entity[S]) components.Sample[S] {
	return components.Sample[S]{Time: f.time, Teleports: e.Teleports, State: f.log.decoded(f.listedAt, e.ID, e.State)}
}

func (f *sentFrame[S]) shows(id netclient.ID) bool { return f.log == nil || f.log.has(f.listedAt, id) }
