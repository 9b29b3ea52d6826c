package runner

import (
	"fmt"
	"math"
	"testing"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

func TestTheControlIsACaseWithACloseRival(t *testing.T) {
	w := newWorld(t)
	for i, each := range []time.Duration{900, 10, 11, 100} {
		w.add(Case{Group: "one"}, fmt.Sprint("C", i), behaviour{each: each * time.Microsecond})
	}
	cells, err := w.run(results.Settings{BudgetSeconds: 10}, false)
	for name, cell := range cells {
		if err != nil || len(cell.Control.Values) > 0 != (name == "C1") {
			t.Errorf("%s has %d control samples: %v", name, len(cell.Control.Values), err)
		}
	}
}

func TestATurnMeetsACollectionThatCostsMoreThanItsOwnTime(t *testing.T) {
	const each, bytes = 60 * time.Microsecond, 90_000
	for _, collection := range []time.Duration{500 * time.Microsecond, time.Millisecond, 2 * time.Millisecond} {
		w := newWorld(t)
		w.add(Case{}, "A", behaviour{each: each, bytes: bytes, collection: collection})
		cells, err := w.run(results.Settings{BudgetSeconds: 10}, false)
		longRun := each.Seconds() + collection.Seconds()*bytes/smallestHeap
		if got := stats.Median(times(cells["A"]).Values); err != nil || math.Abs(got/longRun-1) > 0.12 {
			t.Errorf("with collections of %v it reads %v, and a long run %v: %v", collection, got, longRun, err)
		}
	}
}

func TestASlowerSideTakesNoCollectionFromATurnUnlessTheCountMatters(t *testing.T) {
	for _, c := range []struct {
		slowTurn            time.Duration
		cautions            []results.Caution
		wantQuick, wantSlow int
	}{
		{5 * time.Millisecond, nil, 256, 256},
		{50 * time.Millisecond, nil, 256, 16},
		{50 * time.Millisecond, []results.Caution{{Kind: results.DependsOnN}}, 16, 16},
	} {
		quick := &estimate{turn: worker.Sample{Iterations: 256, Wall: 20 * time.Millisecond}, spanning: 256}
		slow := &estimate{turn: worker.Sample{Iterations: 8, Wall: c.slowTurn}, cautions: c.cautions}
		shareCount([]*estimate{quick, slow})
		if quick.turn.Iterations != c.wantQuick || slow.turn.Iterations != c.wantSlow {
			t.Errorf("%+v: the counts are %d and %d", c, quick.turn.Iterations, slow.turn.Iterations)
		}
	}
}
