package main

import (
	"path/filepath"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/netclient/delay"
	"github.com/netlerp/netlerp/netclient/netsim"
)

// settings are what the toggles have chosen.
type settings struct {
	ghosts, compensation, rulings bool
	link, policy                  string
}

// A toggle is a key that cycles a setting, and is listed in the bar.
type toggle struct {
	key   ebiten.Key
	name  string
	value func() string
	next  func() error
}

func (g *game) newToggles(flags cli.Flags) []toggle {
	s := &g.settings
	*s = settings{ghosts: true, compensation: true, link: flags.Link, policy: policies[0]}
	return []toggle{
		onOff(ebiten.Key1, "smoothing", &g.player.Smoothing),
		onOff(ebiten.Key2, "ghosts", &s.ghosts),
		{ebiten.Key3, "link", func() string { return filepath.Base(s.link) }, func() error { return g.nextLink(flags) }},
		{ebiten.Key4, "policy", func() string { return s.policy }, g.nextPolicy},
		onOff(ebiten.Key5, "lag compensation", &s.compensation),
		onOff(ebiten.Key6, "server's view", &s.rulings),
	}
}

func onOff(key ebiten.Key, name string, on *bool) toggle {
	return toggle{key, name, func() string { return onOrOff(*on) }, func() error {
		*on = !*on
		return nil
	}}
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// nextLink cycles through the presets, and the trace that the flags name, if they do.
func (g *game) nextLink(flags cli.Flags) (err error) {
	links := netsim.Presets()
	if !slices.Contains(links, flags.Link) {
		links = append(links, flags.Link)
	}
	g.settings.link = after(g.settings.link, links)
	profile := flags.Profile
	if g.settings.link != flags.Link {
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
