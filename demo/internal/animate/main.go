// Animate writes a GIF to standard output: the same snapshots over the "bad"
// link, raw on the left and smoothed on the right. It runs the real client
// under a virtual clock, and needs no display.
package main

import (
	"image/gif"
	"os"
	"time"

	"github.com/netlerp/netlerp/demo/internal/cli"
)

const (
	frameTime = 20 * time.Millisecond // the shortest that browsers honour
	warmUp    = 4 * time.Second
	length    = 4 * time.Second
)

func main() {
	animation, err := animate(length)
	cli.Check(err)
	cli.Check(gif.EncodeAll(os.Stdout, animation))
}

func animate(length time.Duration) (*gif.GIF, error) {
	game, err := newGame()
	if err != nil {
		return nil, err
	}
	painter, err := newPainter()
	if err != nil {
		return nil, err
	}
	var shown []frame
	var film film
	for now := frameTime; now <= warmUp+length; now += frameTime {
		f, err := game.frame(now)
		if err != nil {
			return nil, err
		}
		if shown = append(shown, f); now > warmUp {
			film.add(painter.paint(shown))
		}
	}
	return &film.GIF, nil
}
