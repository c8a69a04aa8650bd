package main

import (
	"math"

	"github.com/netlerp/netlerp/online"
)

// report is the line of JSON. Rates are the mean for a bot, from its first snapshot on.
type report struct {
	Connected   int `json:"connected"`   // bots that joined
	Disconnects int `json:"disconnects"` // connections that they lost

	SnapshotsPerSecond      float64 `json:"snapshots_per_second"`
	LeastSnapshotsPerSecond float64 `json:"least_snapshots_per_second"` // of the worst-served bot
	FramesPerSecond         float64 `json:"frames_per_second"`
	BytesDownPerSecond      float64 `json:"bytes_down_per_second"` // less the transport's own headers
	BytesUpPerSecond        float64 `json:"bytes_up_per_second"`   // likewise

	Shots        int `json:"shots"`         // that the server has ruled on
	Hits         int `json:"hits"`          // that did damage
	ShotsClamped int `json:"shots_clamped"` // that the server did not rewind exactly, for whatever reason
	// RewindMismatches are shots that the server rewound exactly, by its own account, but whose
	// target it found missing, or further than the tolerance from where it was drawn.
	RewindMismatches int `json:"rewind_mismatches"`
	Corrections      int `json:"corrections"` // wrong predictions, of all bots; most are deaths
}

func summarise(bots []*bot) report {
	var r report
	var snapshots, frames, down, up float64
	least := math.Inf(1)
	for _, b := range bots {
		t := b.tally
		if t.left.Connections == 0 {
			least = 0
			continue
		}
		r.Connected++
		r.Disconnects += t.left.Connections
		if t.left.State == online.Connected {
			r.Disconnects--
		}
		r.Shots, r.Hits = r.Shots+t.shots, r.Hits+t.hits
		r.ShotsClamped, r.RewindMismatches = r.ShotsClamped+t.clamped, r.RewindMismatches+t.mismatches

		r.Corrections += b.Timeline.Stats().Corrections

		rate := t.perSecond(t.left.Snapshots - t.joined.Snapshots)
		snapshots, least = snapshots+rate, min(least, rate)
		frames += t.perSecond(uint64(t.frames))
		down += t.perSecond(t.left.BytesReceived - t.joined.BytesReceived)
		up += t.perSecond(t.left.BytesSent - t.joined.BytesSent)
	}
	n := float64(max(r.Connected, 1))
	r.SnapshotsPerSecond, r.LeastSnapshotsPerSecond = hundredths(snapshots/n), hundredths(least)
	r.FramesPerSecond = hundredths(frames / n)
	r.BytesDownPerSecond, r.BytesUpPerSecond = math.Round(down/n), math.Round(up/n)
	return r
}

func (t tally) perSecond(total uint64) float64 {
	if t.joined.Snapshots == 0 || !t.left.at.After(t.joined.at) {
		return 0
	}
	return float64(total) / t.left.at.Sub(t.joined.at).Seconds()
}

// hundredths rounds down, so that no figure passes a bar that it missed.
func hundredths(x float64) float64 { return math.Floor(100*x) / 100 }
