package delay_test

import (
	"errors"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/delay"
)

func TestAZeroPolicyHasTheDefaults(t *testing.T) {
	const interval = 50 * time.Millisecond
	for want, policy := range map[time.Duration]delay.Policy{
		2 * interval:           new(delay.Fixed),
		6 * interval:           new(delay.Spread),
		103 * time.Millisecond: new(delay.Average), // 90 + (90 - 25) / 5
	} {
		policy.Reset()
		policy.Observe(delay.Arrival{Interval: interval})
		testkit.Equal(t, "delay", policy.Delay(), want)
	}
}

func TestADurationWithNoUnitIsRefused(t *testing.T) {
	_, fixed := delay.NewFixed(delay.FixedConfig{Duration: 100})
	_, spread := delay.NewSpread(delay.SpreadConfig{Decay: 1})
	_, average := delay.NewAverage(delay.AverageConfig{Floor: 90})
	for _, want := range []string{"Duration is 100ns", "Decay is 1ns", "Floor is 90ns"} {
		testkit.Error(t, errors.Join(fixed, spread, average), want)
	}
}
