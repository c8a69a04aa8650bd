package main

import (
	"encoding/json"
	"io"
	"time"

	"github.com/netlerp/netlerp/netclient"
)

// tally is what the game counts for its score and its report. It outlasts a connection.
type tally struct {
	start  time.Time // of the first frame
	frames int
	stats  netclient.Stats // of the last frame

	shots, hits, kills int
}

func (t *tally) countFrame(stats netclient.Stats) {
	if t.frames++; t.frames == 1 {
		t.start = time.Now()
	}
	t.stats = stats
}

func (t *tally) played() time.Duration {
	if t.frames == 0 {
		return 0
	}
	return time.Since(t.start)
}

// report writes the figures as one line of JSON.
func (g *game) report(w io.Writer) error {
	stats, status := g.tally.stats, g.player.Conn.Status()
	own, _ := g.player.Own.State()
	toggles := map[string]string{}
	for _, t := range g.toggles {
		toggles[t.name] = t.value()
	}
	return json.NewEncoder(w).Encode(figures{
		Frames: g.tally.frames, Snapshots: stats.Snapshots, Entities: stats.Entities,
		Delay: millis(stats.Delay), Headroom: millis(stats.Headroom), RoundTrip: millis(status.RoundTrip),
		Guessed: stats.Guessed, GuessError: stats.GuessError,
		Stalls: stats.StallsLost + stats.StallsLate + stats.StallsHitch, Corrections: stats.Corrections,
		Shots: g.tally.shots, Hits: g.tally.hits, Kills: g.tally.kills, X: own.Pos.X, Y: own.Pos.Y,
		Connections: status.Connections, Transport: string(status.Kind), Link: g.settings.link, Policy: g.settings.policy,
		Toggles: toggles, Notice: g.player.Notice().Title,
	})
}

// figures are described in docs/demo.md.
type figures struct {
	Frames      int               `json:"frames"`
	Snapshots   int               `json:"snapshots"`
	Entities    int               `json:"entities"`
	Delay       float64           `json:"delay_ms"`
	Headroom    float64           `json:"headroom_ms"`
	RoundTrip   float64           `json:"round_trip_ms"`
	Guessed     float64           `json:"guessed"`
	GuessError  float64           `json:"guess_error_px"`
	Stalls      int               `json:"stalls"`
	Corrections int               `json:"corrections"`
	Shots       int               `json:"shots"`
	Hits        int               `json:"hits"`
	Kills       int               `json:"kills"`
	X           float32           `json:"x"`
	Y           float32           `json:"y"`
	Connections int               `json:"connections"`
	Transport   string            `json:"transport"`
	Link        string            `json:"link"`
	Policy      string            `json:"policy"`
	Toggles     map[string]string `json:"toggles"`
	Notice      string            `json:"notice,omitempty"`
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
