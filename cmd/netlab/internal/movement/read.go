package movement

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/netlerp/netlerp/internal/lab/table"
)

const (
	maxEntities = 64
	// maxCoordinate keeps squares of distances far from overflow.
	maxCoordinate = 1e12
	// Outside these usual ticks, the times must be in another unit.
	shortestTick, longestTick = 500 * time.Microsecond, time.Second
)

// Columns names the columns of a file of positions. It may lack ID and Teleport.
type Columns struct {
	Time, X, Y, ID, Teleport string
	Unit                     time.Duration // of Time
}

type row struct {
	id         string
	at         time.Duration
	position   Vec
	teleported bool
}

// Read returns a track for each entity that moves, starting at its own first row,
// and the IDs of those that never do.
func Read(text string, c Columns) (tracks []Track, still []string, err error) {
	t, err := table.Find(text, []string{c.Time, c.X, c.Y}, c.ID, c.Teleport)
	if err != nil {
		return nil, nil, err
	}
	newest := map[string]time.Duration{}
	rows, err := table.Parse(t, func(before []row, cells *table.Row) (row, error) {
		if len(before) == 0 {
			clear(newest)
		}
		r, err := c.parse(cells)
		if err != nil {
			return r, err
		}
		if last, seen := newest[r.id]; seen && r.at <= last {
			return r, fmt.Errorf("%s does not rise: sort the rows by it, and tell entities apart by a column named %s", c.Time, c.ID)
		}
		if newest[r.id] = r.at; len(newest) > maxEntities {
			return r, fmt.Errorf("over the limit of %d entities", maxEntities)
		}
		return r, nil
	})
	if err != nil {
		return nil, nil, err
	}

	ids, all := byEntity(rows)
	for i, t := range all {
		if slices.ContainsFunc(t.steps(), func(step float64) bool { return step > 0 }) {
			tracks = append(tracks, t)
		} else {
			still = append(still, ids[i])
		}
	}
	if len(tracks) == 0 {
		return nil, nil, errors.New("nothing moves: want two or more rows for an entity, at different positions")
	}
	if tick := Tick(tracks); tick < shortestTick || tick > longestTick {
		return nil, nil, fmt.Errorf("by %s the rows are %v apart: want one for each tick, or give the column's unit, as in -columns time=%[1]s:s or, for ticks, :60hz", c.Time, tick)
	}
	return tracks, still, nil
}

func (c Columns) parse(cells *table.Row) (r row, err error) {
	r.id = strings.Join(strings.Fields(cells.Text(c.ID)), " ")
	if r.at, err = cells.Duration(c.Time, c.Unit); err != nil {
		return r, err
	}
	if r.position.X, err = cells.Float(c.X); err != nil {
		return r, err
	}
	if r.position.Y, err = cells.Float(c.Y); err != nil {
		return r, err
	}
	if max(math.Abs(r.position.X), math.Abs(r.position.Y)) > maxCoordinate {
		return r, fmt.Errorf("the position is beyond the limit of ±%g", maxCoordinate)
	}
	flag := strings.ToLower(cells.Text(c.Teleport))
	if n, err := cells.Float(c.Teleport); err == nil {
		flag = fmt.Sprint(n)
	}
	if !slices.Contains([]string{"", "0", "false", "1", "true"}, flag) {
		return r, fmt.Errorf("%s %.40q is neither 0 nor 1", c.Teleport, flag)
	}
	r.teleported = flag == "1" || flag == "true"
	return r, nil
}

// byEntity gathers the rows into tracks, in order of first appearance.
func byEntity(rows []row) (ids []string, tracks []Track) {
	index := map[string]int{}
	var starts []time.Duration
	for _, r := range rows {
		i, seen := index[r.id]
		if !seen {
			i = len(tracks)
			index[r.id] = i
			ids = append(ids, r.id)
			tracks = append(tracks, Track{})
			starts = append(starts, r.at)
		}
		tracks[i].add(r.at-starts[i], r.position, r.teleported)
	}
	return ids, tracks
}

// Tick is the median time between an entity's rows.
func Tick(tracks []Track) time.Duration {
	var ticks []time.Duration
	for _, t := range tracks {
		for i, at := range t.times[1:] {
			ticks = append(ticks, at-t.times[i])
		}
	}
	slices.Sort(ticks)
	return ticks[len(ticks)/2]
}

// Leaps counts the steps that look like teleports but are not marked as such:
// those over ten times as long as 99% of their entity's moves.
func Leaps(tracks []Track) (n int) {
	for _, t := range tracks {
		moves := slices.DeleteFunc(t.steps(), func(step float64) bool { return step == 0 })
		slices.Sort(moves)
		for _, step := range moves {
			if step > 10*moves[(len(moves)-1)*99/100] {
				n++
			}
		}
	}
	return n
}
