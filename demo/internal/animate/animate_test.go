package main

import (
	"bytes"
	"image/gif"
	"io"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

func TestTheRawShipsStutterAndTheSmoothedOnesDoNot(t *testing.T) {
	game, err := newGame()
	testkit.Must(t, err)
	var last frame
	var frames, rawFrozen, smoothedFrozen int
	for now := frameTime; now <= warmUp+length; now += frameTime {
		f, err := game.frame(now)
		testkit.Must(t, err)
		if now > warmUp {
			frames++
			if f.raw == last.raw {
				rawFrozen++
			}
			if f.smoothed == last.smoothed {
				smoothedFrozen++
			}
		}
		last = f
	}
	if rawFrozen < frames/3 || smoothedFrozen > frames/20 {
		t.Errorf("of %d frames, %d raw and %d smoothed ones stood still", frames, rawFrozen, smoothedFrozen)
	}
}

func TestLaterFramesHoldOnlyWhatHasChanged(t *testing.T) {
	animation, err := animate(3 * frameTime)
	testkit.Must(t, err)
	testkit.Must(t, gif.EncodeAll(io.Discard, animation))
	testkit.Equal(t, "frames", len(animation.Image), 3)
	for i, img := range animation.Image {
		drawn := 1 - float64(bytes.Count(img.Pix, []byte{0}))/float64(len(img.Pix))
		if i == 0 && drawn < 1 || i > 0 && (drawn == 0 || drawn > 0.05) {
			t.Errorf("frame %d draws %.1f%% of the picture", i, 100*drawn)
		}
	}
}
