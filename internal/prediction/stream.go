package prediction

import (
	"slices"
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/attach"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/serial"
	"github.com/netlerp/netlerp/internal/store"
)

// maxWithheld is how many entities a stream remembers that the server has taken away.
const maxWithheld = 32

// ID is netclient.ID.
type ID = store.ID

// Store is what prediction needs of a stream's snapshots. A store.Queue is one.
type Store[S any] interface {
	Epoch() int
	Version() int
	Newest() time.Duration
	Playhead() (time.Duration, bool)
	Latest(id ID) (r store.Record[S], at time.Duration, ok bool)
	Read(readings []store.Reading[S]) (version int)
	AppendLatest(dst []store.Record[S]) []store.Record[S]
	AppendRemoved(dst []store.Reading[S]) []store.Reading[S]
	Removed(id ID) bool
	SetLocal(id ID, local bool)
	SetHidden(id ID, hidden bool)
	SkipLives(id ID)
}

// Picture is what it needs of the stream's delayed picture. A playback.Player is one.
type Picture[S any] interface {
	Delayed(id ID) (S, bool)
	Overtaken() bool
}

// Stream is what the predictors of one stream share, with each other and with
// packages systems and online.
type Stream[S any] struct {
	Store   Store[S]
	Picture Picture[S]
	Blend   func(a, b S, t float64) S
	// The stream keeps these up to date. Each may be nil.
	TeleportRule func(from, to S) bool
	Position     *motion.Position[S]
	Slide        func(from, to S) S
	// Riders is nil unless the stream has riders or carriers.
	Riders *attach.Stage[S]

	controls   []*control[S] // in the order in which they were asked for
	groups     []*Group[S]   // that have members
	released   []released[S]
	spawns     uint32
	inputRules []any // an *InputRules[I] for each type of input
	scratch    S     // for the position function, so that no state escapes to the heap

	mu        sync.Mutex
	lastInput uint32
	epoch     int // of lastInput
	withheld  []ID
}

// Predicted is an entity that is drawn from a prediction, wholly or in part.
type Predicted[S any] struct {
	ID ID
	// Provisional is the ID under which a predictor spawned the entity, or 0.
	// It equals ID until the server's entity is known.
	Provisional ID
	State       S
	Weight      float64 // of State, against the delayed picture
}

// Unconfirmed reports whether the entity exists only in the prediction.
func (p *Predicted[S]) Unconfirmed() bool { return p.Provisional != 0 && p.ID == p.Provisional }

// AppendPredicted appends what this frame draws from a prediction, but for controlled entities.
func (s *Stream[S]) AppendPredicted(dst []Predicted[S]) []Predicted[S] {
	for i := 0; i < len(s.controls); i++ { //nolint:intrange // a callback may release one
		s.controls[i].followServer()
	}
	return s.appendGroups(s.appendReleased(dst))
}

func (s *Stream[S]) appendGroups(dst []Predicted[S]) []Predicted[S] {
	for i := 0; i < len(s.groups); i++ { //nolint:intrange // a replay may add a group
		dst = s.groups[i].appendDrawn(dst)
	}
	s.groups = slices.DeleteFunc(s.groups, func(g *Group[S]) bool { return len(g.members) == 0 })
	return dst
}

// InputRules is what a game has said of one type of input.
type InputRules[I any] struct {
	Round   func(I) I
	Buttons []func(*I) *bool
}

// RulesFor returns the rules that a stream's predictors follow for inputs of type I.
func RulesFor[I, S any](s *Stream[S]) *InputRules[I] {
	for _, rules := range s.inputRules {
		if rules, ok := rules.(*InputRules[I]); ok {
			return rules
		}
	}
	rules := new(InputRules[I])
	s.inputRules = append(s.inputRules, rules)
	return rules
}

// NoteInput records that an input has been given a number, on this connection.
// It is safe from any goroutine.
func (s *Stream[S]) NoteInput(seq uint32) {
	epoch := s.Store.Epoch()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.epoch != epoch || serial.After(seq, s.lastInput) {
		s.lastInput, s.epoch = seq, epoch
	}
}

// highestInput is the highest number that NoteInput has had on this connection, or 0.
func (s *Stream[S]) highestInput() uint32 {
	epoch := s.Store.Epoch()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.epoch != epoch {
		return 0
	}
	return s.lastInput
}

// Withhold says that the server has taken an entity away from this client, or
// given it back. No predictor controls it meanwhile. It is safe from any goroutine.
func (s *Stream[S]) Withhold(id ID, withheld bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.withheld = slices.DeleteFunc(s.withheld, func(other ID) bool { return other == id })
	if withheld {
		s.withheld = append(s.withheld[max(0, len(s.withheld)+1-maxWithheld):], id)
	}
}

func (s *Stream[S]) withholds(id ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.withheld, id)
}
