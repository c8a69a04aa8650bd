package store_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/store"
	"github.com/netlerp/netlerp/internal/testkit"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAQueueThatNobodyReadsStopsGrowing(t *testing.T) {
	for name, next := range map[string]func(n int) snapshot{
		"the same entity": func(n int) snapshot {
			return snapshot{Time: time.Duration(n) * interval, Records: []record{{ID: 1}}}
		},
		"a flood of stamps": func(n int) snapshot {
			return snapshot{Time: time.Duration(n), Records: []record{{ID: 1}}, Partial: true}
		},
		"a flood of new IDs": func(n int) snapshot {
			return snapshot{Time: time.Duration(n), Records: []record{{ID: store.ID(n)}}}
		},
		"removals of one time": func(n int) snapshot { return snapshot{Removed: []store.ID{store.ID(n)}, Partial: true} },
		"ever earlier stamps": func(n int) snapshot {
			return snapshot{Time: -time.Duration(n), Records: []record{{ID: 1}}, Partial: true}
		},
	} {
		q := newQueue(10)
		var heap [2]int64
		for half := range heap {
			for n := half * 10_000; n < (half+1)*10_000; n++ {
				_, err := q.Put(next(n))
				testkit.Must(t, err)
			}
			heap[half] = liveHeap()
		}
		runtime.KeepAlive(q)
		testkit.Near(t, "bytes gained in 10,000 more puts of "+name, heap[1]-heap[0], 0, 100_000)
	}
}

func TestTheLimitOnEntitiesCountsWhatASnapshotWouldLeave(t *testing.T) {
	q := newQueue(2)
	put := func(s snapshot) error { _, err := q.Put(s); return err }
	testkit.Must(t, put(snapshot{Time: 100 * ms, Records: []record{{ID: 1}, {ID: 2}}, Partial: true}))
	testkit.Must(t, put(snapshot{Time: 150 * ms, Records: []record{{ID: 3}}, Removed: []store.ID{2}, Partial: true}))
	testkit.Must(t, put(snapshot{Time: 50 * ms, Records: []record{{ID: 1}, {ID: 2}}}))
	testkit.Error(t, put(snapshot{Time: 60 * ms, Records: []record{{ID: 4}}}), "would make 3 entities")
	testkit.Error(t, put(snapshot{Time: 200 * ms, Records: []record{{ID: 4}}, Removed: []store.ID{2, 9}, Partial: true}), "would make 3 entities")
	testkit.Must(t, put(snapshot{Time: 200 * ms, Records: []record{{ID: 4}, {ID: 5}}}))
	testkit.Equal(t, "entities", len(q.AppendLatest(nil)), 2)
}
