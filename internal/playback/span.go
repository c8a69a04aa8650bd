package playback

import (
	"time"

	"github.com/netlerp/netlerp/internal/claim"
	"github.com/netlerp/netlerp/internal/store"
)

// Span is the server time drawn, and the two snapshots used. From and To are
// both zero if a server could not draw the picture from the snapshots that it sent.
type Span struct {
	Time, From, To time.Duration
	Detail         claim.Detail // zero without a position
}

// Span returns what the last frame drew, or zero if nothing.
func (p *Player[S]) Span() Span {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.epoch != p.queue.Epoch() {
		return Span{}
	}
	return p.span
}

func (p *Player[S]) setSpan(span Span, epoch int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.span, p.epoch = span, epoch
}

// spanOf returns the pair of snapshots around a window's view, and whether the picture is a function of those sent.
func (p *Player[S]) spanOf(w *store.Window) (span Span, paired bool) {
	if w.Current < 0 {
		return Span{}, false
	}
	current := w.Stamps[w.Current]
	span = Span{Time: w.View, From: current, To: current}
	switch {
	case w.View == current:
	case w.Current+1 < len(w.Stamps):
		span.To = w.Stamps[w.Current+1]
	case w.Current > 0:
		span.From = w.Stamps[w.Current-1]
	case p.sampler.Position == nil:
		span.Time = current
	}
	if w.Sparse || w.Coasting || span.From <= w.MadeUp || w.View > w.Newest && p.isStill(w) {
		return Span{Time: w.View}, false
	}
	return span, true
}

// claim returns the span of a frame that has been settled, with its detail.
func (p *Player[S]) claim(w *store.Window) Span {
	span, paired := p.spanOf(w)
	if paired && p.sampler.Position != nil {
		log, m := &p.recording.log, &p.moment
		log.Model, log.Ahead, log.FieldsLag = m.Model, m.Ahead, m.FieldsLag
		log.Setups = claim.Setup(&p.sampler.Rules)
		span.Detail = log.Encode(span.Time)
	}
	return span
}
