package prediction

// maxPresses is how many presses of one button may wait for a tick.
const maxPresses = 16

// Presses carries the presses of an input's buttons to the ticks that apply them,
// on the client and on the server. Each is true for one tick, with a tick between
// two. That is as fast as a key can be pressed, so no client gains by sending more.
// The zero value has no buttons, and leaves inputs as they are.
type Presses[I any] struct {
	fields  []func(*I) *bool
	buttons []button
	scratch I // for the fields' functions, so that no input escapes to the heap
}

type button struct {
	down    bool // in the last input noted
	given   bool // to the last tick
	waiting int
}

// SetButtons says which fields of an input are buttons.
func (p *Presses[I]) SetButtons(fields []func(*I) *bool) {
	if p.fields = fields; len(p.buttons) != len(fields) {
		p.buttons = make([]button, len(fields))
	}
}

func (p *Presses[I]) declared() bool { return len(p.fields) > 0 }

// Note counts a press of each button that has gone down since the last input.
// It reports whether one had to be dropped.
func (p *Presses[I]) Note(input I) (dropped bool) {
	p.scratch = input
	for i, field := range p.fields {
		b, down := &p.buttons[i], *field(&p.scratch)
		if down && !b.down {
			dropped = dropped || b.waiting == maxPresses
			b.waiting = min(b.waiting+1, maxPresses)
		}
		b.down = down
	}
	return dropped
}

// Give returns the input for a tick, with the buttons set that are pressed in it.
func (p *Presses[I]) Give(input I) I {
	p.scratch = input
	for i, field := range p.fields {
		b := &p.buttons[i]
		if b.given = b.waiting > 0 && !b.given; b.given {
			b.waiting--
		}
		*field(&p.scratch) = b.given
	}
	return p.scratch
}

// merge returns an input with the presses of another as well.
func (p *Presses[I]) merge(input, other I) I {
	for _, field := range p.fields {
		if p.scratch = other; *field(&p.scratch) {
			p.scratch = input
			*field(&p.scratch) = true
			input = p.scratch
		}
	}
	return input
}

// drop forgets the presses that are waiting.
func (p *Presses[I]) drop() {
	for i := range p.buttons {
		p.buttons[i].waiting = 0
	}
}
