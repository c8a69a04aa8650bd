package online

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// maxEntityErrors is how many of an update's bad entities are named.
const maxEntityErrors = 16

// Update encodes all the entities of the stream, for [Server.Publish], which reports any fault.
// It does not keep the slice, and ignores each entity's Ack.
//
// Publish asks visible which entities each client sees. Nil means all of them.
// A client always sees the entities that it has been assigned.
//
// [Server.Publish] does not keep visible, so a client that joins later waits for the stream's next
// update. [Room.Publish] keeps it until then, and it or Tick asks again about a newcomer.
func (s *Stream[S]) Update(entities []netclient.Entity[S], visible func(*Peer, netclient.Entity[S]) bool) Update {
	if visible == nil {
		return s.update(entities, nil)
	}
	u := s.update(entities, func(chosen []int, w *world[S], p *Peer) []int {
		for i := range w.entities {
			if visible(p, w.entities[i]) {
				chosen = append(chosen, i)
			}
		}
		return chosen
	})
	u.asksVisible = true
	return u
}

// UpdateEach is Update for a game that knows what each client sees, and costs no pass over every
// client and entity. list returns a client's IDs, in any order, and may use one slice for all.
// An ID that is listed twice, or is not among the entities, is ignored.
//
// list is kept until the stream's next update: Publish or Tick asks it about a client that has joined since.
func (s *Stream[S]) UpdateEach(entities []netclient.Entity[S], list func(*Peer) []netclient.ID) Update {
	if list == nil {
		return s.update(entities, nil)
	}
	return s.update(entities, func(chosen []int, w *world[S], p *Peer) []int {
		for _, id := range list(p) {
			if i, found := slices.BinarySearch(w.ids, id); found {
				chosen = append(chosen, i)
			}
		}
		return chosen
	})
}

// A world is the entities of one update that could be encoded. Its slices are in order of ID.
type world[S any] struct {
	entities []netclient.Entity[S]
	ids      []netclient.ID
	records  []protocol.Record
	fallback []protocol.Record // by the fallback codec; made for the first peer that needs them
}

// update makes an Update. choose adds the indexes of the entities that a peer sees; nil means all.
func (s *Stream[S]) update(entities []netclient.Entity[S], choose func([]int, *world[S], *Peer) []int) Update {
	if s.codec.Codec == nil {
		return Update{channel: s.channel} // Serve has refused its schema
	}
	w, err := s.encode(entities)
	var chosen []int
	snapshot := func(p *Peer) *protocol.Snapshot {
		s.keepLog(p)
		records := s.recordsFor(p, w)
		snapshot := &protocol.Snapshot{Records: records}
		snapshot.Owned, chosen = s.owned(chosen[:0], w, p)
		if choose != nil {
			chosen = choose(chosen, w, p)
			slices.Sort(chosen)
			chosen = slices.Compact(chosen)
			snapshot.Records = make([]protocol.Record, len(chosen))
			for i, index := range chosen {
				snapshot.Records[i] = records[index]
			}
		}
		return snapshot
	}
	return Update{channel: s.channel, err: err, snapshot: snapshot}
}

func (s *Stream[S]) roundsFor(p *Peer) bool { return s.channel.packed(p.conn.dialect) }

func (s *Stream[S]) recordsFor(p *Peer, w *world[S]) []protocol.Record {
	if !s.channel.fallsBack(p.conn.dialect) {
		return w.records
	}
	if w.fallback == nil {
		for _, e := range w.entities {
			state, _ := s.codec.fallback.Append(nil, e.State) // the declared codec has checked it
			w.fallback = append(w.fallback, protocol.Record{ID: uint64(e.ID), Data: protocol.EndRecord(state, e.Life, e.Teleports)})
		}
	}
	return w.fallback
}

// owned lists what a peer steers in this stream, and adds to chosen those of them that exist.
func (s *Stream[S]) owned(chosen []int, w *world[S], p *Peer) (owned []protocol.Owned, _ []int) {
	for _, o := range p.owned {
		if p.server.schema.channels[o.Channel].stream != s.channel {
			continue
		}
		o.Ack, o.Received = p.inputs[o.Channel].acks()
		if i, found := slices.BinarySearch(w.ids, netclient.ID(o.ID)); found && !slices.Contains(chosen, i) {
			if chosen = append(chosen, i); s.roundsFor(p) {
				room := make([]byte, 0, 2*len(w.records[i].Data))
				o.Exact, _ = s.codec.fallback.Append(room, w.entities[i].State) // it has passed the same checks, rounded
			}
		}
		owned = append(owned, o)
	}
	return owned, chosen
}

// encode sorts and encodes the entities. The error names those that it leaves out.
func (s *Stream[S]) encode(entities []netclient.Entity[S]) (*world[S], error) {
	entities = slices.Clone(entities)
	slices.SortStableFunc(entities, func(a, b netclient.Entity[S]) int { return cmp.Compare(a.ID, b.ID) })
	w := &world[S]{entities: entities[:0], ids: make([]netclient.ID, 0, len(entities)), records: make([]protocol.Record, 0, len(entities))}
	var data []byte
	var errs []error
	for _, e := range entities {
		longer, err := s.encodeState(data, e.State)
		if len(w.ids) > 0 && e.ID == w.ids[len(w.ids)-1] {
			err = errors.New("it is given twice, and only the first is sent")
		}
		if err != nil {
			if len(errs) < maxEntityErrors {
				errs = append(errs, &EntityError{s.channel.name, e.ID, err})
			}
			continue
		}
		start := len(data)
		data = protocol.EndRecord(longer, e.Life, e.Teleports)
		w.entities, w.ids = append(w.entities, e), append(w.ids, e.ID)
		w.records = append(w.records, protocol.Record{ID: uint64(e.ID), Data: data[start:]})
		if start == 0 {
			data = slices.Grow(data, (len(data)+len(data)/4)*len(entities)) // most states are of about one size
		}
	}
	if more := len(entities) - len(w.ids) - len(errs); more > 0 {
		errs = append(errs, fmt.Errorf("%v: and %d more entities", s.channel, more))
	}
	return w, errors.Join(errs...)
}

// encodeState appends a state. One that rounds must be within the limit unrounded too.
func (s *Stream[S]) encodeState(dst []byte, state S) ([]byte, error) {
	const widest = 8 // times as many bytes as a packed number takes
	longer, err := encode(dst, s.codec.Codec, state, protocol.MaxState)
	if err == nil && s.rounder != nil && (len(longer)-len(dst))*widest > protocol.MaxState {
		_, err = encode(nil, s.codec.fallback, state, protocol.MaxState)
	}
	return longer, err
}
