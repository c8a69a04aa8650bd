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
		Interval: millis(stats.Interval), Silence: millis(stats.Silence),
		Guessed: stats.Guessed, GuessError: stats.GuessError,
		Stalls: stats.StallsLost + stats.StallsLate + stats.StallsHitch, Corrections: stats.Corrections,
		Shots: g.tally.shots, Hits: g.tally.hits, Kills: g.tally.kills, X: own.Pos.X, Y: own.Pos.Y,
		Connections: status.Connections, Transport: string(status.Kind), Link: g.settings.link, Policy: g.settings.policy,
		Toggles: toggles, Notice: g.player.Notice().Title,
	})
}

// figures are the report. Times are those of the last frame, and 0 if they were not measured.
type figures struct {
	Frames    int `json:"frames"`    // drawn
	Snapshots int `json:"snapshots"` // received
	Entities  int `json:"entities"`  // ships at the playhead, with the player's own and those waiting to respawn

	Delay     float64 `json:"delay_ms"`      // the picture's age, beyond the link's base latency
	Headroom  float64 `json:"headroom_ms"`   // how far ahead the newest snapshot was
	RoundTrip float64 `json:"round_trip_ms"` // to the server and back
	Interval  float64 `json:"interval_ms"`   // between snapshots
	Silence   float64 `json:"silence_ms"`    // since the last snapshot came

	Guessed     float64 `json:"guessed"`        // the share of the recent picture
	GuessError  float64 `json:"guess_error_px"` // the mean
	Stalls      int     `json:"stalls"`         // times that the picture stood still
	Corrections int     `json:"corrections"`    // times that the prediction was wrong

	// These are the player's, as the server judged them, over all connections.
	Shots int `json:"shots"`
	Hits  int `json:"hits"`
	Kills int `json:"kills"`

	X float32 `json:"x"` // of the player's ship
	Y float32 `json:"y"`

	Connections int               `json:"connections"` // 1, and one more for each reconnect
	Transport   string            `json:"transport"`   // this and the rest are as they were at the end
	Link        string            `json:"link"`
	Policy      string            `json:"policy"`
	Toggles     map[string]string `json:"toggles"`          // the value on each button
	Notice      string            `json:"notice,omitempty"` // the title of any message over the arena
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
