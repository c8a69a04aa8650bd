package systems

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/inner"
	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/prediction"
	"github.com/netlerp/netlerp/netclient"
)

// overlay is a reader that draws predicted entities in place of delayed ones.
type overlay[S any] struct {
	*playback.Reader[S]
	source    *prediction.Stream[S]
	predicted []prediction.Predicted[S] // in this frame, by ID
}

func newOverlay[S any](stream inner.Parts[S]) *overlay[S] {
	return &overlay[S]{Reader: stream.Player.NewReader(), source: stream.Predictions}
}

// readPredictions comes first in a frame, for it may change which entities exist.
func (o *overlay[S]) readPredictions() {
	o.predicted = o.source.AppendPredicted(o.predicted[:0])
	slices.SortStableFunc(o.predicted, func(a, b prediction.Predicted[S]) int { return cmp.Compare(a.ID, b.ID) })
}

// of returns an entity's predictions. It has two while it passes from a predictor to a group.
func (o *overlay[S]) of(id netclient.ID) []prediction.Predicted[S] {
	first := sort.Search(len(o.predicted), func(i int) bool { return o.predicted[i].ID >= id })
	end := first
	for end < len(o.predicted) && o.predicted[end].ID == id {
		end++
	}
	return o.predicted[first:end]
}

func (o *overlay[S]) Plain() (view time.Duration, blend func(a, b S, t float64) S, plain bool) {
	view, blend, plain = o.Reader.Plain()
	return view, blend, plain && len(o.predicted) == 0
}

func (o *overlay[S]) Sample(i int, buffer *components.InterpolationBuffer[S]) (S, bool) {
	state, remote := o.Reader.Sample(i, buffer)
	if len(o.predicted) > 0 {
		for _, p := range o.of(o.ID(i)) {
			state = o.source.Over(&p, state)
		}
	}
	return state, remote
}

// renderControlled writes the controlled entities whose predictors have asked for that.
func (l *layer[S, H]) renderControlled() {
	for id, state := range l.reader.source.Rendered {
		if e := l.find(id); e != nil && !l.closed {
			l.storage.show(&e.handle, state)
		}
	}
}
