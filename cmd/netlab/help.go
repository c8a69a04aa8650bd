package main

import (
	"strings"

	"github.com/netlerp/netlerp/netclient/netsim"
)

var usage = `netlab plays network traces through the netlerp client.

  netlab replay  [flags] LINK       one policy on one link
  netlab compare [flags] [LINK...]  every policy, as a table, JSON or a chart
  netlab compare -motion all        the picture, against blending and dead reckoning
  netlab advise  [flags] LINK       the settings that suit a link
  netlab help                       the forms of output, and the limits

A LINK is a CSV file of send_ms,delay_ms, your game's own log (see -columns), the
output of ping -D (Linux) or ping --apple-time (macOS), - for standard input, or
a preset: ` + strings.Join(netsim.Presets(), ", ") + `.
Write ./wifi for a file with a preset's name.

Add -h to a command for its flags, which go before or after the links. What netlab
assumes about a file goes to standard error. So do errors, with exit status 1.
`

const reference = `
replay -frames prints CSV of now_ms,view_ms, both on the axis of send_ms.
  Frame j is at the first row's send_ms + j × 1000 / fps, up to the first frame past
  the last row. A snapshot that has arrived by a frame's time is pushed before it.
  view_ms is the server time drawn, and is empty until there is one. Delays count as
  given, unless the smallest is further from zero than both a minute and the
  recording's length: then it is taken off them all.

compare -json prints
  [{link, notes, scores: [{policy, lag_ms, hitch_percent, cost, longest_freeze_ms}]}]
or, with -motion,
  [{motion, link, notes,
    scores: [{method, setting, lag_ms, error_ms, hitch_percent, jolt_percent, cost}]}]

Limits:
  any file      64 MiB, in lines of 64 KiB, with the header in the first 100 lines
  a recording   2 to 1,000,000 rows, or snapshots after -rate, over at most 6 hours
  a log         snapshots 0.5 ms to 5 s apart
  positions     64 entities, within ±1e12, with rows 0.5 ms to 1 s apart
  -motion       250,000 frames and 120,000 snapshots for each link
  -chart        8 links and 9 motions
  -policy       the client's default MaxDelay applies to each
`
