package horde

import (
	"slices"

	"github.com/netlerp/netlerp"
)

const chatLines = 6

// Member is somebody who is connected. The match starts when all are ready.
type Member struct {
	Name           string
	Ready, Playing bool
}

// Line is a line of chat.
type Line struct {
	From string
	Text string `wire:"max=200"`
}

// MatchState is how the game stands.
type MatchState struct {
	Started bool
	Kills   int
}

// The lobby needs no components, and so is not in the donburi world.
var (
	Members = netlerp.NewKind[Member](Game)
	Lines   = netlerp.NewKind[Line](Game)
	Match   = netlerp.NewValue[MatchState](Game)
	Say     = netlerp.NewCommand[Line](Game)
	Ready   = netlerp.NewCommand[bool](Game) // true to play, and false to watch
)

// Rules returns the server's half of one match.
func Rules(zombies int) netlerp.Rules {
	members, horde := map[*netlerp.Player]*Member{}, newHorde(zombies)
	return netlerp.Rules{
		Start: func(s *netlerp.Server) { Zombies.ShowTo(s, inSight) },
		Join:  func(s *netlerp.Server, p *netlerp.Player) { members[p] = Members.Add(s, Member{Name: p.Name}) },
		Leave: func(s *netlerp.Server, p *netlerp.Player) {
			Members.Remove(s, members[p])
			delete(members, p)
		},
		Tick: func(s *netlerp.Server) { tick(s, members, horde) },
	}
}

func tick(s *netlerp.Server, members map[*netlerp.Player]*Member, horde *horde) {
	for p, line := range Say.Received(s) {
		Lines.Add(s, Line{From: p.Name, Text: line.Text})
		if lines := slices.Collect(Lines.All(s)); len(lines) > chatLines {
			Lines.Remove(s, lines[0])
		}
	}
	for p, playing := range Ready.Received(s) {
		*members[p] = Member{Name: p.Name, Ready: true, Playing: playing}
	}
	waiting := len(members) == 0 || slices.ContainsFunc(slices.Collect(Members.All(s)), func(m *Member) bool { return !m.Ready })
	if waiting && !Match.Get(s).Started {
		return
	}
	Match.Get(s).Started = true
	for p := range s.Players() {
		if me, alive := Players.Of(p); alive && !members[p].Playing {
			me.Remove()
		} else if !alive && members[p].Playing {
			Players.Control(p, horde.addPlayer(s, p.Name))
		}
	}
	horde.tick(s)
}
