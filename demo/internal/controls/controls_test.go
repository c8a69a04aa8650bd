package controls_test

import (
	"testing"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/controls"
	"github.com/netlerp/netlerp/internal/testkit"
)

type (
	intent = controls.Intent
	vec    = arena.Vec
)

const down, move, up = controls.PointerDown, controls.PointerMove, controls.PointerUp

func key(kind controls.Kind, name string) controls.Event {
	return controls.Event{Kind: kind, Key: name}
}

func mouse(kind controls.Kind, x, y float32) controls.Event {
	return controls.Event{Kind: kind, At: vec{X: x, Y: y}}
}

func finger(id int, kind controls.Kind, x, y float32) controls.Event {
	return controls.Event{Kind: kind, Pointer: id, Finger: true, At: vec{X: x, Y: y}}
}

// after returns the intent of a tick that follows some events, with the gun loaded.
func after(c *controls.Controls, events ...controls.Event) intent {
	for _, e := range events {
		c.Handle(e)
	}
	return c.Tick(true)
}

func TestAKeyStruckBetweenTicksCountsForOne(t *testing.T) {
	for name, want := range map[string]intent{"D": {Move: vec{X: 1}}, "ArrowUp": {Move: vec{Y: -1}}, "Space": {Dash: true}} {
		c := controls.New()
		testkit.Equal(t, name, after(c, key(controls.KeyDown, name), key(controls.KeyUp, name)), want)
		testkit.Equal(t, "the tick after "+name, after(c), intent{})
	}
}

func TestAClickWaitsForTheGunAndKeepsItsAim(t *testing.T) {
	c := controls.New()
	for _, e := range []controls.Event{mouse(down, 5, 6), mouse(up, 5, 6), mouse(move, 70, 80)} {
		c.Handle(e)
	}
	c.Tick(false)
	testkit.Equal(t, "once loaded", after(c), intent{Fire: true, Aiming: true, Aim: vec{X: 5, Y: 6}})
	testkit.Equal(t, "then", after(c), intent{Aiming: true, Aim: vec{X: 70, Y: 80}})
}

func TestAnInterruptionLetsGoOfEverything(t *testing.T) {
	c := controls.New()
	after(c, key(controls.KeyDown, "A"), finger(1, down, 0, 0), finger(1, move, 0, 99), finger(2, down, 9, 9))
	testkit.Equal(t, "held", after(c), intent{Move: vec{X: -1, Y: 1}, Fire: true, Aiming: true, Aim: vec{X: 9, Y: 9}})
	testkit.Equal(t, "interrupted", after(c, controls.Event{Kind: controls.Interrupted}), intent{})
}

func TestADragFliesAndDoesNotFire(t *testing.T) {
	c := controls.New()
	testkit.Equal(t, "half way", after(c, finger(1, down, 100, 100), finger(1, move, 122, 100)), intent{Move: vec{X: 0.5}})
	testkit.Equal(t, "beyond its reach", after(c, finger(1, move, 100, 12)), intent{Move: vec{Y: -1}})
	testkit.Equal(t, "lifted where it began", after(c, finger(1, move, 100, 100), finger(1, up, 100, 100)), intent{})
}

func TestATapFiresOnce(t *testing.T) {
	c := controls.New()
	tap := after(c, finger(1, down, 30, 40), finger(1, move, 33, 44), finger(1, up, 33, 44))
	testkit.Equal(t, "the tap", tap, intent{Fire: true, Aiming: true, Aim: vec{X: 30, Y: 40}})
	testkit.Equal(t, "the tick after", after(c), intent{})
}

func TestLiftingOneFingerLeavesTheOther(t *testing.T) {
	c := controls.New()
	after(c, finger(1, down, 0, 0), finger(1, move, 88, 0), finger(2, down, 9, 9))
	testkit.Equal(t, "the stick", after(c, finger(2, up, 9, 9)), intent{Move: vec{X: 1}})
	after(c, finger(3, down, 9, 9))
	testkit.Equal(t, "the trigger", after(c, finger(1, up, 88, 0), finger(3, move, 1, 2)), intent{Fire: true, Aiming: true, Aim: vec{X: 1, Y: 2}})
}

func TestADragThatStartsOnTheHUDFliesAndOnlyATapThereIsTheHUDs(t *testing.T) {
	c, onHUD := controls.New(), finger(1, down, 100, 100)
	onHUD.OnHUD = true
	testkit.Equal(t, "a drag", after(c, onHUD, finger(1, move, 122, 100)), intent{Move: vec{X: 0.5}})
	testkit.Equal(t, "its end", after(c, finger(1, up, 122, 100)), intent{})
	testkit.Equal(t, "a tap", after(c, onHUD, finger(1, up, 100, 100)), intent{TappedHUD: true})
	testkit.Equal(t, "the tick after", after(c), intent{})
}

func TestAPressThatIsReleasedWithinATickCountsOnce(t *testing.T) {
	for name, poll := range map[string]controls.Poll{
		"reported as still down": {Struck: []string{"D"}, Held: []string{"D"}, Clicked: true, Holding: true},
		"reported as up":         {Struck: []string{"D"}, Clicked: true},
	} {
		var p controls.Poller
		c := controls.New()
		testkit.Equal(t, name, after(c, p.Events(poll)...), intent{Move: vec{X: 1}, Fire: true, Aiming: true})
		testkit.Equal(t, "the tick after", after(c, p.Events(controls.Poll{})...), intent{Aiming: true})
	}
}

func TestWhatIsHeldInAWindowStaysDown(t *testing.T) {
	var p controls.Poller
	c, held := controls.New(), controls.Poll{Held: []string{"D"}, Holding: true}
	after(c, p.Events(controls.Poll{Struck: held.Held, Held: held.Held, Clicked: true, Holding: true})...)
	testkit.Equal(t, "the tick after", after(c, p.Events(held)...), intent{Move: vec{X: 1}, Fire: true, Aiming: true})
}
