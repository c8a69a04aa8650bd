package online

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// maxEntityErrors is how many of an update's bad entities are named.
const maxEntityErrors = 16

// A world is the entities of one update that could be encoded. Its slices are in order of ID.
//
// It counts its holders: the game's [Update], rooms, and peers' snapshots. When the last lets go it
// is used again. One that never does only leaves it to the garbage collector.
type world[S any] struct {
	stream  *Stream[S]
	visible func(*Peer, netclient.Entity[S]) bool // at most one of these two is set
	list    func(*Peer) []netclient.ID

	entities []netclient.Entity[S]
	ids      []netclient.ID
	records  []protocol.Record
	data     []byte            // of the records
	fallback []protocol.Record // by the fallback codec; made for the first peer that needs them
	chosen   []int             // the indexes of the entities that one peer sees

	holders  atomic.Int64
	releases atomic.Uint64 // how many of its Updates the game has released
}

// anyWorld is a world of any type.
type anyWorld interface {
	// show fills in what a client sees of the stream, all but its time.
	show(*Peer, *peerSnapshot)
	hold()
	letGo()
	// release lets go for the game, and released says whether it has, given the count in its Update.
	release(releases uint64)
	released(releases uint64) bool
}

func (w *world[S]) hold() { w.holders.Add(1) }

func (w *world[S]) letGo() {
	if w.holders.Add(-1) == 0 {
		w.visible, w.list, w.fallback = nil, nil, nil
		w.stream.spareWorlds.put(w)
	}
}

func (w *world[S]) release(releases uint64) {
	if w.releases.CompareAndSwap(releases, releases+1) {
		w.letGo()
	}
}

func (w *world[S]) released(releases uint64) bool { return w.releases.Load() != releases }

// encode sorts and encodes the entities. The error names those that it leaves out.
func (w *world[S]) encode(entities []netclient.Entity[S]) error {
	w.entities = append(w.entities[:0], entities...)
	given := w.entities // add then writes the good ones over its start
	slices.SortStableFunc(given, func(a, b netclient.Entity[S]) int { return cmp.Compare(a.ID, b.ID) })
	w.entities, w.data = given[:0], w.data[:0]
	w.ids, w.records = slices.Grow(w.ids[:0], len(given)), slices.Grow(w.records[:0], len(given))
	var errs []error
	for _, e := range given {
		if err := w.add(e); err != nil && len(errs) < maxEntityErrors {
			errs = append(errs, &EntityError{w.stream.channel.name, e.ID, err})
		}
		if size := len(w.data); len(w.ids) == 1 && size*len(given) > cap(w.data) {
			w.data = slices.Grow(w.data, (size+size/4)*len(given)) // most states are of about one size
		}
	}
	if more := len(given) - len(w.ids) - len(errs); more > 0 {
		errs = append(errs, fmt.Errorf("%v: and %d more entities", w.stream.channel, more))
	}
	return errors.Join(errs...)
}

func (w *world[S]) add(e netclient.Entity[S]) error {
	if len(w.ids) > 0 && e.ID == w.ids[len(w.ids)-1] {
		return errors.New("it is given twice, and only the first is sent")
	}
	longer, err := w.stream.encodeState(w.data, e.State)
	if err != nil {
		return err
	}
	start := len(w.data)
	w.data = protocol.EndRecord(longer, e.Life, e.Teleports)
	w.entities, w.ids = append(w.entities, e), append(w.ids, e.ID)
	w.records = append(w.records, protocol.Record{ID: uint64(e.ID), Data: w.data[start:]})
	return nil
}

func (w *world[S]) show(p *Peer, into *peerSnapshot) {
	w.stream.keepLog(p)
	w.chosen = w.chosen[:0]
	w.showOwned(p, into)
	records := w.recordsFor(p)
	if w.visible == nil && w.list == nil {
		into.Records = records
		return
	}
	w.choose(p)
	into.chosen = slices.Grow(into.chosen[:0], len(w.chosen))
	for _, i := range w.chosen {
		into.chosen = append(into.chosen, records[i])
	}
	into.Records = into.chosen
}

// showOwned lists what a peer steers in this stream, and chooses those of them that exist.
func (w *world[S]) showOwned(p *Peer, into *peerSnapshot) {
	for _, o := range p.owned {
		if p.server.schema.channels[o.Channel].stream != w.stream.channel {
			continue
		}
		o.Ack, o.Received = p.inputs[o.Channel].acks()
		if i, found := slices.BinarySearch(w.ids, netclient.ID(o.ID)); found && !slices.Contains(w.chosen, i) {
			if w.chosen = append(w.chosen, i); w.stream.roundsFor(p) {
				start := len(into.exact)
				into.exact, _ = w.stream.codec.fallback.Append(into.exact, w.entities[i].State) // it has passed the same checks, rounded
				o.Exact = into.exact[start:]
			}
		}
		into.Owned = append(into.Owned, o)
	}
}

// choose adds the entities that the game says a peer sees, and puts all that are chosen in order.
func (w *world[S]) choose(p *Peer) {
	if w.list != nil {
		for _, id := range w.list(p) {
			if i, found := slices.BinarySearch(w.ids, id); found {
				w.chosen = append(w.chosen, i)
			}
		}
	} else {
		for i := range w.entities {
			if w.visible(p, w.entities[i]) {
				w.chosen = append(w.chosen, i)
			}
		}
	}
	slices.Sort(w.chosen)
	w.chosen = slices.Compact(w.chosen)
}

func (w *world[S]) recordsFor(p *Peer) []protocol.Record {
	if !w.stream.channel.fallsBack(p.conn.dialect) {
		return w.records
	}
	if w.fallback == nil {
		for _, e := range w.entities {
			state, _ := w.stream.codec.fallback.Append(nil, e.State) // the declared codec has checked it
			w.fallback = append(w.fallback, protocol.Record{ID: uint64(e.ID), Data: protocol.EndRecord(state, e.Life, e.Teleports)})
		}
	}
	return w.fallback
}
