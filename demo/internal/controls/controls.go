// Package controls turns keys, the mouse and fingers into what a player wants of
// their ship. It takes events, so that a press shorter than a frame counts.
// Places are in points: device-independent pixels from the window's top left.
package controls

import "github.com/netlerp/netlerp/demo/internal/arena"

// Intent is what the player wants in one tick.
type Intent struct {
	Move       arena.Vec // in the window's directions, and at most of length 1 along each
	Aim        arena.Vec // the place pointed at,
	Aiming     bool      // if there is one
	Fire, Dash bool
	TappedHUD  bool
}

const (
	// StickReach is how far a finger is dragged for full speed.
	StickReach = 44
	// tapSlack is how far a finger may slip in a tap.
	tapSlack = 10
)

const dashKey = "Space"

var directions = map[string]arena.Vec{
	"W": {Y: -1}, "A": {X: -1}, "S": {Y: 1}, "D": {X: 1},
	"ArrowUp": {Y: -1}, "ArrowLeft": {X: -1}, "ArrowDown": {Y: 1}, "ArrowRight": {X: 1},
}

// Steers reports whether a key is one of the ship's.
func Steers(key string) bool {
	_, moves := directions[key]
	return moves || key == dashKey
}

// A Contact is a pointer that is down.
type Contact struct {
	From, At arena.Vec

	pointer int
	dragged bool
	onHUD   bool // it came down there
}

// Controls holds what is pressed. The first finger is a stick if it is dragged,
// and a shot if it only taps, except on the HUD. Another finger fires for as long
// as it is down, as the mouse does.
type Controls struct {
	held, struck   map[string]bool // struck keys went down since the last tick
	stick, trigger *Contact
	cursor         *arena.Vec // nil until the mouse has moved, and after a touch
	shot           *arena.Vec // waits for the gun to reload
	tappedHUD      bool
}

// New returns controls with nothing pressed.
func New() *Controls { return &Controls{held: map[string]bool{}, struck: map[string]bool{}} }

// Handle takes the next event.
func (c *Controls) Handle(e Event) {
	switch e.Kind {
	case KeyDown:
		c.held[e.Key], c.struck[e.Key] = true, true
	case KeyUp:
		delete(c.held, e.Key)
	case PointerDown:
		c.press(e)
	case PointerMove:
		c.move(e)
	case PointerUp:
		c.release(e)
	case Interrupted:
		clear(c.held)
		c.stick, c.trigger = nil, nil
	}
}

// Dash has the effect of a tap on the dash key.
func (c *Controls) Dash() { c.struck[dashKey] = true }

func (c *Controls) press(e Event) {
	contact := &Contact{From: e.At, At: e.At, pointer: e.Pointer, onHUD: e.OnHUD}
	if e.Finger && c.stick == nil {
		c.stick = contact
	} else {
		c.trigger, c.shot = contact, &e.At
	}
	c.move(e)
}

func (c *Controls) move(e Event) {
	if c.cursor = &e.At; e.Finger {
		c.cursor = nil
	}
	for _, contact := range []*Contact{c.stick, c.trigger} {
		if contact.is(e) {
			contact.At = e.At
			contact.dragged = contact.dragged || e.At.Sub(contact.From).Len() > tapSlack
		}
	}
}

func (c *Controls) release(e Event) {
	if c.trigger.is(e) {
		c.trigger = nil
	}
	if c.stick.is(e) {
		switch {
		case c.stick.dragged:
		case c.stick.onHUD:
			c.tappedHUD = true
		default:
			c.shot = &c.stick.From
		}
		c.stick = nil
	}
}

func (c *Contact) is(e Event) bool { return c != nil && c.pointer == e.Pointer }

// Stick returns the finger that is flying the ship, with At no further from
// From than [StickReach].
func (c *Controls) Stick() (stick Contact, ok bool) {
	if c.stick == nil || !c.stick.dragged {
		return stick, false
	}
	stick = *c.stick
	pull := stick.At.Sub(stick.From)
	stick.At = stick.From.Add(pull.Times(StickReach / max(pull.Len(), StickReach)))
	return stick, true
}

// Sight returns the place that the player is pointing at.
func (c *Controls) Sight() (at arena.Vec, ok bool) {
	switch {
	case c.shot != nil:
		return *c.shot, true
	case c.trigger != nil:
		return c.trigger.At, true
	case c.cursor != nil:
		return *c.cursor, true
	}
	return at, false
}

// Tick returns the intent for a tick, in which the gun is loaded or not.
func (c *Controls) Tick(loaded bool) Intent {
	intent := Intent{Fire: c.trigger != nil || c.shot != nil, Dash: c.held[dashKey] || c.struck[dashKey], TappedHUD: c.tappedHUD}
	intent.Aim, intent.Aiming = c.Sight()
	if stick, ok := c.Stick(); ok {
		intent.Move = stick.At.Sub(stick.From).Times(1.0 / StickReach)
	}
	for key, direction := range directions {
		if c.held[key] || c.struck[key] {
			intent.Move = intent.Move.Add(direction)
		}
	}
	intent.Move = arena.Vec{X: max(-1, min(intent.Move.X, 1)), Y: max(-1, min(intent.Move.Y, 1))}

	clear(c.struck)
	c.tappedHUD = false
	if loaded {
		c.shot = nil
	}
	return intent
}
