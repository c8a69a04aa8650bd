package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/delay"
)

const (
	adaptive   = "adaptive"
	policyHelp = "adaptive, fixed, fixed:3 (intervals), fixed:100ms, spread or average"
)

var policies = []string{adaptive, "fixed", "spread", "average"}

// configure returns the settings of a new client that follows the named policy.
func configure(policy string, price float64) (netclient.Config, error) {
	config := netclient.Config{Price: time.Duration(price * float64(time.Millisecond))}
	var err error
	switch size, sized := strings.CutPrefix(policy, "fixed:"); {
	case policy == adaptive:
	case policy == "fixed":
		config.Policy = new(delay.Fixed)
	case sized:
		config.Policy, err = newFixed(size)
	case policy == "spread":
		config.Policy = new(delay.Spread)
	case policy == "average":
		config.Policy = new(delay.Average)
	default:
		err = fmt.Errorf("unknown policy %q: want %s", policy, policyHelp)
	}
	return config, err
}

func newFixed(size string) (delay.Policy, error) {
	if intervals, err := strconv.ParseFloat(size, 64); err == nil && intervals > 0 {
		return delay.NewFixed(delay.FixedConfig{Intervals: intervals})
	}
	if duration, err := time.ParseDuration(size); err == nil && duration > 0 {
		return delay.NewFixed(delay.FixedConfig{Duration: duration})
	}
	return nil, fmt.Errorf("policy fixed:%s: want intervals or a duration above zero, such as fixed:3 or fixed:100ms", size)
}
