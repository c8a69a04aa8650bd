package main

import (
	"slices"

	"github.com/netlerp/netlerp/netclient/delay"
	"github.com/netlerp/netlerp/netclient/netsim"
)

// settings are what the toggles have chosen.
type settings struct {
	ghosts, compensation, rulings bool
	link, policy                  string
}

// A toggle is a key, and a button in the bar, that cycles a setting.
type toggle struct {
	key, name string
	choice

	hint, hintWhenOff string // shown once it has been used
}

// A choice is a setting's values.
type choice struct {
	value func() string
	next  func() error
}

const on, off = "on", "off"

func (g *game) newToggles() []toggle {
	s := &g.settings
	*s = settings{ghosts: true, compensation: true, link: g.flags.Link, policy: policies[0]}
	return []toggle{{
		"Digit1", "smoothing", onOrOff(&g.player.Smoothing),
		"Smoothing draws the ships, and ghosts outline the raw snapshots. Turn it off to play with those.",
		"These are the raw snapshots. Turn smoothing on to see netlerp at work.",
	}, {
		"Digit2", "ghosts", onOrOff(&s.ghosts),
		"Each outline is the raw snapshot or, with smoothing off, the smoothed ship.",
		"The outlines, which compare raw and smoothed ships, are hidden.",
	}, {
		"Digit3", "link", choice{func() string { return linkName(s.link) }, g.nextLink},
		"The demo itself delays, drops and reorders packets, as such a link would.", "",
	}, {
		"Digit4", "policy", choice{func() string { return s.policy }, g.nextPolicy},
		"The policy chooses how far in the past to draw. Adaptive is netlerp's own.", "",
	}, {
		"Digit5", "lag compensation", onOrOff(&s.compensation),
		"The server judges each shot in the picture that you saw.",
		"The server judges each shot in its own present, so aim ahead of a ship.",
	}, {
		"Digit6", "server's view", onOrOff(&s.rulings),
		"Shoot at a ship. The gold ring is where the server judged it to be; the white mark, where you saw it.",
		"Shots do not show where the server judged their target to be.",
	}, {
		"Digit7", "guessing", onOrOff(&g.player.Guessing),
		"Smoothed ships follow curves, and are drawn past their newest snapshot when guesses prove good.",
		"Smoothed ships are blended in straight lines, further in the past.",
	}, {
		"F3", "HUD", onOrOff(&g.hud.Visible),
		"The HUD shows the link, the delay, and the samples of the ship that you last shot at.",
		"The HUD, which shows what the link is doing, is hidden.",
	}}
}

// flip gives a toggle its next value, and has the bar explain it.
func (g *game) flip(i int) error {
	g.explained = i
	return g.toggles[i].next()
}

func (t toggle) explain() string {
	if t.value() == off {
		return t.hintWhenOff
	}
	return t.hint
}

func onOrOff(setting *bool) choice {
	value := func() string {
		if *setting {
			return on
		}
		return off
	}
	next := func() error {
		*setting = !*setting
		return nil
	}
	return choice{value, next}
}

// nextLink cycles through the presets, and the trace that the flags name, if they do.
func (g *game) nextLink() (err error) {
	links := netsim.Presets()
	if !slices.Contains(links, g.flags.Link) {
		links = append(links, g.flags.Link)
	}
	g.settings.link = after(g.settings.link, links)
	profile := g.flags.Profile
	if g.settings.link != g.flags.Link {
		if profile, err = netsim.Load(g.settings.link); err != nil {
			return err
		}
	}
	return g.link.SetProfile(profile)
}

var policies = []string{"adaptive", "fixed", "spread", "average"}

func (g *game) nextPolicy() error {
	var policy delay.Policy // nil is the adaptive one
	switch g.settings.policy = after(g.settings.policy, policies); g.settings.policy {
	case "fixed":
		policy = new(delay.Fixed)
	case "spread":
		policy = new(delay.Spread)
	case "average":
		policy = new(delay.Average)
	}
	g.player.Timeline.SetPolicy(policy)
	return nil
}

func after(name string, names []string) string {
	return names[(slices.Index(names, name)+1)%len(names)]
}
