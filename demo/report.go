package main

import (
	"encoding/json"
	"io"
	"time"

	"github.com/netlerp/netlerp/netclient"
)

// tally is what the game counts for its report.
type tally struct {
	start       time.Time // of the first frame
	frames      int
	stats       netclient.Stats // of the last frame
	shots, hits int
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
	return json.NewEncoder(w).Encode(struct {
		Frames      int     `json:"frames"`
		Snapshots   int     `json:"snapshots"`
		Entities    int     `json:"entities"`
		Delay       float64 `json:"delay_ms"`
		Headroom    float64 `json:"headroom_ms"`
		RoundTrip   float64 `json:"round_trip_ms"`
		Stalls      int     `json:"stalls"`
		Corrections int     `json:"corrections"`
		Shots       int     `json:"shots"`
		Hits        int     `json:"hits"`
		Connections int     `json:"connections"`
		Transport   string  `json:"transport"`
		Link        string  `json:"link"`
		Policy      string  `json:"policy"`
	}{
		g.tally.frames, stats.Snapshots, stats.Entities,
		millis(stats.Delay), millis(stats.Headroom), millis(status.RoundTrip),
		stats.StallsLost + stats.StallsLate + stats.StallsHitch, stats.Corrections, g.tally.shots, g.tally.hits,
		status.Connections, string(status.Kind), g.settings.link, g.settings.policy,
	})
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
