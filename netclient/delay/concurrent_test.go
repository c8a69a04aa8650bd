package delay_test

import (
	"sync"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/delay"
)

func TestFiguresCanBeShownWhileSnapshotsArrive(t *testing.T) {
	spread, err := delay.NewSpread(delay.SpreadConfig{})
	testkit.Must(t, err)
	average, err := delay.NewAverage(delay.AverageConfig{})
	testkit.Must(t, err)
	const interval = 50 * time.Millisecond
	var network sync.WaitGroup
	network.Go(func() {
		for i := range 501 { // every other one is lost
			at := time.Duration(2*i) * interval
			spread.Observe(delay.Arrival{Stamp: at, At: at, Interval: interval})
			average.Observe(delay.Arrival{Stamp: at, At: at, Interval: interval})
		}
	})
	for range 500 {
		testkit.Near(t, "intervals", float64(spread.Intervals()), 4, 2)
		testkit.Near(t, "lost", float64(average.Lost()), 250, 250)
	}
	network.Wait()
	testkit.Equal(t, "last gap", spread.LastGap(), 2*interval)
	testkit.Equal(t, "lost", average.Lost(), 500)
}
