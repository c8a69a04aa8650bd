package online_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
)

// A track is the world of one room.
type track map[netclient.ID]kart

func (k track) entities() []netclient.Entity[kart] {
	var s netclient.Snapshot[kart]
	for id, state := range k {
		s.Add(id, state)
	}
	return s.Entities
}

// race is one tick of each room, in which every peer drives the kart of its own ID. It returns the
// numbers of the inputs applied.
func (v *venue) race(tracks map[*online.Room]track) map[*online.Peer][]int {
	applied := map[*online.Peer][]int{}
	for room, k := range tracks {
		for p := range room.Peers() {
			pedals.Assign(p, p.ID())
			state := k[p.ID()]
			for in := range pedals.Due(p) {
				state, applied[p] = drive(state, in.Value), append(applied[p], in.Value.N)
			}
			k[p.ID()] = state
		}
		if v.ticks%2 == 0 {
			testkit.Must(v.t, room.Publish(karts.Update(k.entities(), nil)))
		}
	}
	return applied
}

func TestTenRoomsEachHaveTheirOwnEntitiesAndEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		var rooms []*online.Room
		for i := range 10 {
			v.join(fmt.Sprint(i), rtt100, 1)
			rooms = append(rooms, v.NewRoom())
		}
		v.run(time.Second, nil)
		for p := range v.Lobby().Peers() {
			p.MoveTo(rooms[p.Token()[0]-'0'])
		}
		testkit.Equal(t, "left in the lobby", v.Lobby().Len(), 0)
		for i, room := range rooms {
			testkit.Must(t, whistles.BroadcastIn(room, i))
		}
		testkit.Must(t, whistles.Broadcast(v.Server, 99))
		v.run(time.Second, func() {
			for i, room := range rooms {
				testkit.Must(t, room.Publish(karts.Update(oneKart(1, float64(i)), nil)))
			}
		})
		for i, f := range v.fans {
			testkit.Equal(t, "seen and heard", fmt.Sprint(f.sees(), f.whistles), fmt.Sprintf("[1@%d][%d 99]", i, i))
		}
	})
}

func TestARoomsPublishAsksNothingAboutOtherRoomsPeers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		v.join("in", rtt100, 1)
		outsider := v.join("out", rtt100, 2)
		v.run(time.Second, nil)
		room := v.NewRoom()
		v.peers["in"].MoveTo(room)
		v.run(time.Second, func() {
			testkit.Must(t, room.Publish(karts.UpdateEach(oneKart(1, 0), func(p *online.Peer) []netclient.ID {
				testkit.Equal(t, "asked about", p.Token(), "in")
				return nil
			})))
		})
		testkit.Equal(t, "the outsider's snapshots", outsider.Status().Snapshots, 0)
		within(t, "the other's", v.fans[0].Status().Snapshots, 55, 60)
	})
}

func TestAChangeOfRoomBlendsNothingAndLosesNoEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		f := v.join("", netsim.Profile{Latency: 30 * ms, Jitter: 40 * ms, Loss: 0.1, Reorder: 0.2}, 1)
		match, sent := v.NewRoom(), 0
		var shown []string
		serve := func() {
			board := scores.Update([]netclient.Entity[score]{{ID: 1}}, nil)
			testkit.Must(t, v.Publish(karts.Update(oneKart(1, 0), nil), board))
			testkit.Must(t, match.Publish(karts.Update(oneKart(1, 1000), nil)))
			if p := v.peers[""]; p != nil && v.now < 3*time.Second {
				testkit.Must(t, whistles.BroadcastIn(p.Room(), sent))
				sent++
			}
			if _, board := f.scores.Get(1); f.sees() != "[]" {
				shown = append(shown, fmt.Sprint(f.sees(), board))
			}
		}
		v.run(2*time.Second, serve)
		v.peers[""].MoveTo(match)
		v.run(2*time.Second, serve)
		testkit.Equal(t, "shown", fmt.Sprint(slices.Compact(shown)), "[[1@0]true [1@1000]false]")
		wantCounting(t, "events", f.whistles, sent)
		testkit.Equal(t, "connections", f.Status().Connections, 1)
	})
}

func TestInputsGivenInOneRoomSteerNothingInTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		f, match := v.join("", rtt100, 1), v.NewRoom()
		tracks := map[*online.Room]track{v.Lobby(): {}, match: {1: {Name: "match"}}}
		f.input = func() pedal {
			if own, _, _ := f.stream.Latest(1); own.State.Name == "match" {
				return pedal{DX: -3, N: 1}
			}
			return pedal{DX: 3}
		}
		v.run(time.Second, func() { v.race(tracks) })
		v.peers[""].MoveTo(match)
		var applied []int
		v.run(time.Second, func() { applied = append(applied, v.race(tracks)[v.peers[""]]...) })
		within(t, "inputs applied in the match", len(applied), 50, 60)
		testkit.Equal(t, "any was for the lobby", slices.Contains(applied, 0), false)
		testkit.Equal(t, "corrections", f.sys.Client().Stats().Corrections, 0)
	})
}

func TestARoomThatNeverPublishesIsEmpty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		f := v.join("", rtt100, 1)
		v.run(time.Second, func() { v.race(map[*online.Room]track{v.Lobby(): {}}) })
		testkit.Equal(t, "seen at first", f.sees(), "[1@0]")
		v.peers[""].MoveTo(v.NewRoom())
		v.run(time.Second, nil)
		_, steers := pedals.Entity(f.Client)
		testkit.Equal(t, "seen and steering", fmt.Sprint(f.sees(), steers), "[]false")
	})
}

func TestALateJoinerGetsWhatItMaySeeOfEveryStream(t *testing.T) {
	for _, othersGoOn := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			v := newVenue(t, online.ServerConfig{})
			v.run(tick, func() {
				board := []netclient.Entity[score]{{ID: 1, State: score{3}}, {ID: 2}}
				visible := func(_ *online.Peer, e netclient.Entity[score]) bool { return e.ID == 1 }
				testkit.Must(t, v.Lobby().Publish(scores.Update(board, visible)))
			})
			serve := func() {
				if othersGoOn {
					testkit.Must(t, v.Publish(karts.Update(oneKart(1, 0), nil)))
				}
			}
			v.run(time.Minute, serve)
			f := v.join("", rtt100, 1)
			v.run(time.Second, serve)
			got, _ := f.scores.Get(1)
			_, secret := f.scores.Get(2)
			testkit.Equal(t, "goals, and the secret", fmt.Sprint(got.Goals, secret), "3 false")
		})
	}
}

func TestServerPublishAsksVisibleOnlyDuringTheCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		board := []netclient.Entity[score]{{ID: 1}, {ID: 2}}
		publishBoard := func() {
			during := true
			testkit.Must(t, v.Publish(scores.Update(board, func(_ *online.Peer, e netclient.Entity[score]) bool {
				testkit.Equal(t, "asked during the call", during, true)
				return e.ID == 1
			})))
			during = false
		}
		publishKarts := func() { testkit.Must(t, v.Publish(karts.Update(oneKart(1, 0), nil))) }
		v.run(tick, func() { testkit.Must(t, v.Publish(scores.Update(board, nil))) }) // out of date by the time anyone joins
		v.run(tick, publishBoard)

		v.join("caught up by Tick", rtt100, 1)
		v.run(time.Second, nil)
		v.join("caught up by Publish", rtt100, 2)
		v.run(time.Second, publishKarts)
		for _, f := range v.fans {
			testkit.Equal(t, "scores before the next update", len(maps.Collect(f.scores.All())), 0)
		}
		v.run(tick, publishBoard)
		v.run(time.Second, publishKarts)
		for _, f := range v.fans {
			testkit.Equal(t, "scores after it", fmt.Sprint(maps.Collect(f.scores.All())), "map[1:{0}]")
		}
	})
}

func TestALateJoinerGetsItsListOfAStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		v.run(tick, func() {
			list := func(*online.Peer) []netclient.ID { return []netclient.ID{2} }
			testkit.Must(t, v.Publish(karts.UpdateEach(track{1: {}, 2: {}}.entities(), list)))
		})
		f := v.join("", rtt100, 1)
		v.run(time.Second, nil)
		testkit.Equal(t, "seen", f.sees(), "[2@0]")
	})
}

func TestAScoreboardSentOnceASecondShowsAGoalWhenThePlayheadReachesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		f := v.join("", rtt100, 1)
		v.run(8*time.Second, func() {
			if playhead := f.stream.View().Time; playhead > 2*time.Second {
				shown, _ := f.scores.Get(1)
				testkit.Equal(t, "goals shown", shown.Goals, int(playhead/(60*tick)))
			}
			updates := []online.Update{karts.Update(oneKart(1, 0), nil)}
			if v.ticks%60 == 0 {
				updates = append(updates, scores.Update([]netclient.Entity[score]{{ID: 1, State: score{v.ticks / 60}}}, nil))
			}
			if v.ticks%3 == 0 {
				testkit.Must(t, v.Publish(updates...))
			}
		})
		within(t, "the playhead's lag", v.now-f.stream.View().Time, 50*ms, 150*ms)
	})
}

func TestAPausedGameStillPublishesWhatChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		f, k := v.join("", netsim.Profile{Latency: 20 * ms, Jitter: 40 * ms, Reorder: 0.3}, 1), track{7: {}}
		serve := func() { testkit.Must(t, v.Publish(karts.Update(k.entities(), nil))) }
		v.run(time.Second, serve)
		v.paused = true
		v.run(time.Second, serve)
		k[8] = kart{X: 5}
		v.run(time.Second, serve)
		testkit.Equal(t, "seen, and the error", fmt.Sprint(f.sees(), f.Status().Err), "[7@0 8@5]<nil>")
	})
}

func TestEachPeerSeesItsOwnListAndItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		a, b := v.join("a", rtt100, 1), v.join("b", rtt100, 2)
		lists := map[string][]netclient.ID{"a": {30, 10, 30, 99}}
		v.run(time.Second, func() {
			for _, p := range v.joined {
				pedals.Assign(p, 20)
			}
			all := track{10: {}, 20: {}, 30: {}, 40: {}}.entities()
			testkit.Must(t, v.Publish(karts.UpdateEach(all, func(p *online.Peer) []netclient.ID { return lists[p.Token()] })))
		})
		testkit.Equal(t, "seen", a.sees()+b.sees(), "[10@0 20@0 30@0][20@0]")
	})
}

func TestABadEntityCostsOnlyItselfAndIsNamed(t *testing.T) {
	for want, bad := range map[string]netclient.Entity[kart]{
		"Name has 9 bytes": {ID: 2, State: kart{Name: strings.Repeat("x", 9)}},
		"X is NaN":         {ID: 2, State: kart{X: math.NaN()}},
		"given twice":      {ID: 1, State: kart{X: 8}},
	} {
		synctest.Test(t, func(t *testing.T) {
			v := newVenue(t, online.ServerConfig{})
			f := v.join("", rtt100, 1)
			v.run(time.Second, func() {
				err := v.Publish(karts.Update(slices.Concat(oneKart(1, 5), []netclient.Entity[kart]{bad}, oneKart(3, 6)), nil))
				wantError(t, err, nil, want)
				named, _ := errors.AsType[*online.EntityError](err)
				testkit.Equal(t, "named", fmt.Sprint(named.Stream, named.ID), fmt.Sprint("karts", bad.ID))
			})
			testkit.Equal(t, "seen", f.sees(), "[1@5 3@6]")
		})
	}
}

func TestManyBadEntitiesAreCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		k := track{}
		for id := range netclient.ID(100) {
			k[id] = kart{X: math.Inf(1)}
		}
		v.run(tick, func() { wantError(t, v.Publish(karts.Update(k.entities(), nil)), nil, "and 84 more entities") })
	})
}
