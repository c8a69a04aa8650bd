package horde

import (
	"slices"

	"github.com/netlerp/netlerp"
)

const chatLines = 6

// These need no components, and so are not in the donburi world.
type (
	// Member is somebody who is connected.
	Member struct {
		Name   string
		Choice Choice
	}
	// Line is a line of chat.
	Line struct {
		From string
		Text string `wire:"max=200"`
	}
	// MatchState is how the game stands.
	MatchState struct {
		Started bool
		Kills   int
	}
)

// Choice is what a member wants to do.
type Choice uint8

// The match starts when nobody is undecided, and somebody will play.
const (
	Undecided Choice = iota
	Play
	Watch
)

// The lobby, as both ends know it.
var (
	Members = netlerp.NewKind[Member](Game)
	Lines   = netlerp.NewKind[Line](Game)
	Match   = netlerp.NewValue[MatchState](Game)
	Say     = netlerp.NewCommand[Line](Game)
	Choose  = netlerp.NewCommand[Choice](Game)
)

type lobby struct {
	members map[*netlerp.Player]*Member
	horde   *horde
}

// Rules returns the server's half of one match.
func Rules(zombies int) netlerp.Rules {
	l := &lobby{map[*netlerp.Player]*Member{}, newHorde(zombies)}
	return netlerp.Rules{
		Start: func(s *netlerp.Server) { Zombies.ShowTo(s, inSight) },
		Join:  func(s *netlerp.Server, p *netlerp.Player) { l.members[p] = Members.Add(s, Member{Name: p.Name}) },
		Leave: func(s *netlerp.Server, p *netlerp.Player) {
			Members.Remove(s, l.members[p])
			delete(l.members, p)
		},
		Tick: l.tick,
	}
}

func (l *lobby) tick(s *netlerp.Server) {
	for p, line := range Say.Received(s) {
		Lines.Add(s, Line{From: p.Name, Text: line.Text})
		if lines := slices.Collect(Lines.All(s)); len(lines) > chatLines {
			Lines.Remove(s, lines[0])
		}
	}
	for p, choice := range Choose.Received(s) {
		l.members[p].Choice = choice
	}
	match := Match.Get(s)
	if match.Started = match.Started || l.has(Play) && !l.has(Undecided); !match.Started {
		return
	}
	for p := range s.Players() {
		if me, playing := Players.Of(p); playing && l.members[p].Choice != Play {
			me.Remove()
		} else if !playing && l.members[p].Choice == Play {
			Players.Control(p, l.horde.addPlayer(s, p.Name))
		}
	}
	l.horde.tick(s)
}

func (l *lobby) has(choice Choice) bool {
	for _, m := range l.members {
		if m.Choice == choice {
			return true
		}
	}
	return false
}
