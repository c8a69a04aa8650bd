package main

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/player"
)

const mostEffects = 512

// effects are the brief pictures that the game's state does not hold.
type effects struct {
	playing []effect
	greeted []player.Remote
}

type effect struct {
	start time.Time
	life  time.Duration
	draw  func(c *canvas, t float32) // t runs from 0 to 1
}

func (e *effects) add(life time.Duration, draw func(c *canvas, t float32)) {
	if len(e.playing) < mostEffects {
		e.playing = append(e.playing, effect{time.Now(), life, draw})
	}
}

func (e *effects) draw(c *canvas) {
	now := time.Now()
	e.playing = slices.DeleteFunc(e.playing, func(f effect) bool { return now.Sub(f.start) >= f.life })
	for _, f := range e.playing {
		f.draw(c, float32(now.Sub(f.start))/float32(f.life))
	}
}

// greet rings the ships that were not there in the last frame.
func (e *effects) greet(remotes []player.Remote) {
	for _, r := range remotes {
		if !slices.ContainsFunc(e.greeted, func(old player.Remote) bool { return old.ID == r.ID }) {
			e.add(400*time.Millisecond, func(c *canvas, t float32) {
				c.disc(c.ring, r.Pos, 70-55*easeOut(t), lit(arena.Color(r.ID), 1-t))
			})
		}
	}
	e.greeted = remotes
}

func (e *effects) beam(from, to arena.Vec, tint color.RGBA) {
	const nose = 20
	from = from.Add(arena.Toward(to.Sub(from).Angle()).Times(nose))
	e.add(220*time.Millisecond, func(c *canvas, t float32) {
		c.line(from, to, 1.6*(1-t), lit(tint, 1-t))
		c.line(from, to, 0.5*(1-t), lit(white, 1-t))
		c.disc(c.glow, from, 22, lit(tint, 1-t))
	})
}

// burst is the sparks of a hit, or the explosion of a fatal one.
func (e *effects) burst(at arena.Vec, tint color.RGBA, fatal bool) {
	sparks, reach, life := make([]arena.Vec, 8), float32(45), 350*time.Millisecond
	if fatal {
		sparks, reach, life = make([]arena.Vec, 26), 115, 750*time.Millisecond
	}
	for i := range sparks {
		sparks[i] = arena.Toward(2 * math.Pi * rand.Float32()).Times(reach * (0.4 + 0.6*rand.Float32()))
	}
	e.add(life, func(c *canvas, t float32) {
		spread := easeOut(t)
		c.disc(c.glow, at, reach*0.8, lit(gold, 1-spread))
		if fatal {
			c.disc(c.ring, at, 15+reach*0.6*spread, lit(tint, 1-spread))
		}
		for _, spark := range sparks {
			c.line(at.Add(spark.Times(spread*(0.7+0.3*t))), at.Add(spark.Times(spread)), 0.7, lit(tint, 1.5*(1-t)))
		}
	})
}

func easeOut(t float32) float32 { return 1 - (1-t)*(1-t)*(1-t) }
