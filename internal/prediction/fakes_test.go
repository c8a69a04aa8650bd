package prediction_test

import (
	"maps"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/prediction"
)

// host is a client whose clock a test moves.
type host struct {
	now    time.Duration
	counts prediction.Counts
}

func (h *host) Clock() (epoch int, now time.Duration, pace float64) { return 0, h.now, 1 }
func (h *host) FrameTime() time.Duration                            { return h.now }

func (h *host) Count(c prediction.Counts) {
	h.counts.Corrections += c.Corrections
	h.counts.Resyncs += c.Resyncs
	h.counts.Dropped += c.Dropped
	h.counts.PendingInputs += c.PendingInputs
}

// store keeps the newest snapshot of a stream, and draws nothing delayed.
type store[S any] struct {
	at      time.Duration
	records map[prediction.ID]playback.Record[S]
	version int
}

func newStream[S any](blend func(a, b S, t float64) S) (*prediction.Stream[S], *store[S]) {
	s := new(store[S])
	noSpace := func() (*playback.Position[S], func(from, to S) S) { return nil, nil }
	return &prediction.Stream[S]{Store: s, Blend: blend, Space: noSpace}, s
}

func (s *store[S]) put(at time.Duration, records ...playback.Record[S]) {
	s.at, s.records = at, map[prediction.ID]playback.Record[S]{}
	for _, r := range records {
		s.records[r.ID] = r
	}
	s.version++
}

func (s *store[S]) Latest(id prediction.ID) (playback.Record[S], time.Duration, bool) {
	r, ok := s.records[id]
	return r, s.at, ok
}

func (s *store[S]) Read(readings []playback.Reading[S]) {
	for i, r := range readings {
		record, found := s.records[r.ID]
		record.ID = r.ID
		readings[i] = playback.Reading[S]{Record: record, At: s.at, Found: found}
	}
}

func (s *store[S]) AppendLatest(dst []playback.Record[S]) []playback.Record[S] {
	for _, id := range slices.Sorted(maps.Keys(s.records)) {
		dst = append(dst, s.records[id])
	}
	return dst
}

func (s *store[S]) Version() int          { return s.version }
func (s *store[S]) Newest() time.Duration { return s.at }

func (*store[S]) AppendRemoved(dst []playback.Reading[S]) []playback.Reading[S] { return dst }

func (*store[S]) Epoch() int                               { return 0 }
func (*store[S]) Playhead() (time.Duration, bool)          { return 0, false }
func (*store[S]) Removed(prediction.ID) bool               { return false }
func (*store[S]) Delayed(prediction.ID) (state S, ok bool) { return state, false }
func (*store[S]) Teleported(_, _ S) bool                   { return false }
func (*store[S]) SetLocal(prediction.ID, bool)             {}
func (*store[S]) SetHidden(prediction.ID, bool)            {}
func (*store[S]) SkipLives(prediction.ID)                  {}
