package online_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
)

// wantSpectator ends the test unless a player steers nothing, and sees entity id like any other.
func wantSpectator(t testkit.T, p *player, id netclient.ID, want bool) {
	t.Helper()
	_, assigned := moves.Entity(p.Client)
	remote := slices.Contains(p.sees(), id) // before the predictor is called, for a game need not call it
	_, predicted := p.me.Drawn()
	testkit.Equal(t, "assigned, predicted and remote", [3]bool{assigned, predicted, remote}, [3]bool{!want, !want, want})
}

func TestAPlayerBecomesASpectatorAndAPlayerAgain(t *testing.T) {
	for _, standIn := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{Inputs: netserver.InputConfig{StandIn: standIn}})
			p, _ := g.joinOver(preset(t, "wifi"), 1)
			p.input = walk
			g.run(2 * time.Second)
			peer := g.joined[0]
			wantSpectator(t, p, peer.ID(), false)

			moves.Unassign(peer)
			stopped := g.world[peer.ID()].X
			g.run(2 * time.Second)
			wantSpectator(t, p, peer.ID(), true)
			testkit.Equal(t, "x while nobody steers", g.world[peer.ID()].X, stopped)

			moves.Assign(peer, peer.ID())
			g.run(2 * time.Second)
			wantSpectator(t, p, peer.ID(), false)
			within(t, "distance walked in two seconds", g.world[peer.ID()].X-stopped, 210, 240)
		})
	}
}

func TestAPredictorLetsGoInARoomWhereItIsAssignedNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		p.input = walk
		g.run(time.Second)
		peer, room := g.joined[0], g.NewRoom()
		g.onTick = func() { testkit.Must(t, room.Publish(ships.Update(g.snapshot().Entities, nil))) }
		peer.MoveTo(room)
		g.run(time.Second)
		wantSpectator(t, p, peer.ID(), true)

		p.input = nil // a game that called Control once
		moves.Assign(peer, peer.ID())
		g.run(time.Second)
		wantSpectator(t, p, peer.ID(), false)
	})
}

func TestAnEntityStaysPredictedWhileAnotherInputSteersIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		p.input = walk
		g.run(time.Second)
		peer := g.joined[0]
		moves2.Assign(peer, peer.ID())
		g.run(time.Second)
		moves2.Unassign(peer)
		g.run(time.Second)
		wantSpectator(t, p, peer.ID(), false)
	})
}
