package prediction_test

import (
	"maps"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
	"github.com/netlerp/netlerp/internal/store"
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

// newest keeps the newest snapshot of a stream, and draws nothing delayed.
type newest[S any] struct {
	at      time.Duration
	records map[prediction.ID]store.Record[S]
	version int
}

func newStream[S any](blend func(a, b S, t float64) S) (*prediction.Stream[S], *newest[S]) {
	s := new(newest[S])
	return &prediction.Stream[S]{Store: s, Picture: s, Blend: blend}, s
}

func (s *newest[S]) put(at time.Duration, records ...store.Record[S]) {
	s.at, s.records = at, map[prediction.ID]store.Record[S]{}
	for _, r := range records {
		s.records[r.ID] = r
	}
	s.version++
}

func (s *newest[S]) Latest(id prediction.ID) (store.Record[S], time.Duration, bool) {
	r, ok := s.records[id]
	return r, s.at, ok
}

func (s *newest[S]) Read(readings []store.Reading[S]) int {
	for i, r := range readings {
		record, found := s.records[r.ID]
		record.ID = r.ID
		readings[i] = store.Reading[S]{Record: record, At: s.at, Found: found}
	}
	return s.version
}

func (s *newest[S]) AppendLatest(dst []store.Record[S]) []store.Record[S] {
	for _, id := range slices.Sorted(maps.Keys(s.records)) {
		dst = append(dst, s.records[id])
	}
	return dst
}

func (s *newest[S]) Version() int          { return s.version }
func (s *newest[S]) Newest() time.Duration { return s.at }

func (*newest[S]) AppendRemoved(dst []store.Reading[S]) []store.Reading[S] { return dst }

func (*newest[S]) Overtaken() bool                          { return false }
func (*newest[S]) Epoch() int                               { return 0 }
func (*newest[S]) Playhead() (time.Duration, bool)          { return 0, false }
func (*newest[S]) Removed(prediction.ID) bool               { return false }
func (*newest[S]) Delayed(prediction.ID) (state S, ok bool) { return state, false }
func (*newest[S]) SetLocal(prediction.ID, bool)             {}
func (*newest[S]) SetHidden(prediction.ID, bool)            {}
func (*newest[S]) SkipLives(prediction.ID)                  {}
