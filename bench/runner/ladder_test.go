package runner

import (
	"math/rand/v2"
	"testing"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

func TestATurnOutlastsWhatItPaysOnce(t *testing.T) {
	for name, c := range map[string]struct {
		once, shortest, longest time.Duration
		concurrent              bool
	}{
		"nothing":    {0, 0, 2 * time.Millisecond, false},
		"a set-up":   {time.Millisecond, 25 * time.Millisecond, 60 * time.Millisecond, false},
		"goroutines": {0, 16 * time.Millisecond, 40 * time.Millisecond, true},
	} {
		w := newWorld(t)
		w.benchmark["A"] = behaviour{each: 20, once: c.once}
		process := w.start(worker.Spec{Name: "A", Limits: worker.Limits{Deadline: time.Minute}})
		l := &ladder{ctx: t.Context(), taker: process, calls: 1, left: func() time.Duration { return time.Minute }}
		if turn := l.outlastStart(
			l.count(50_000),
			l.count(1),
			c.concurrent,
		); turn.Wall < c.shortest ||
			turn.Wall > c.longest {
			t.Errorf("with %s, a turn takes %v", name, turn.Wall)
		}
	}
}

func TestNoOneDisturbedTurnMakesASetUpPassForTheCostOfACall(t *testing.T) {
	for _, once := range []time.Duration{300 * time.Microsecond, time.Millisecond, 3 * time.Millisecond} {
		for disturbAt := 1; disturbAt <= 30; disturbAt++ {
			w := newWorld(t)
			w.disturbAt = disturbAt
			w.add(Case{}, "A", behaviour{each: 30, once: once})
			cells, err := w.run(results.Settings{BudgetSeconds: 8, Rounds: 3}, false)
			if read := stats.Median(times(cells["A"]).Values); err != nil || read > 1.1*30e-9 {
				t.Errorf("with %v of set-up and turn %d disturbed, it reads %v s with the cautions %v: %v",
					once, disturbAt, read, cells["A"].Cautions, err)
			}
		}
	}
}

func TestNoOneStalledTurnPassesForALongOne(t *testing.T) {
	for _, kind := range []worker.Driver{worker.Repeating, worker.Continuous} {
		for _, stall := range []time.Duration{3 * time.Millisecond, 20 * time.Millisecond, 100 * time.Millisecond} {
			for disturbAt := 1; disturbAt <= 30; disturbAt++ {
				w := newWorld(t)
				w.driver, w.disturbAt, w.stall = kind, disturbAt, stall
				w.add(Case{}, "A", behaviour{each: 100})
				cells, err := w.run(results.Settings{BudgetSeconds: 8, Rounds: 2}, false)
				turn := 100 * time.Duration(cells["A"].Iterations)
				if err != nil || turn < shortestTurn/4 || len(cells["A"].Cautions) > 0 {
					t.Errorf("with driver %v and turn %d stalled for %v, a turn takes %v with the cautions %v: %v",
						kind, disturbAt, stall, turn, cells["A"].Cautions, err)
				}
			}
		}
	}
}

func TestWaitingForACoreDoesNotPassForWorkWithTheTimerStopped(t *testing.T) {
	for seed := range uint64(300) {
		for _, untimed := range []time.Duration{0, 3 * time.Millisecond} {
			w, random := newWorld(t), rand.New(rand.NewPCG(seed, 0))
			w.wait = func() time.Duration { return time.Duration(random.Int64N(int64(50 * time.Millisecond))) }
			w.benchmark["A"] = behaviour{each: 100, untimed: untimed}
			process := w.start(worker.Spec{Name: "A", Limits: worker.Limits{Deadline: time.Minute}})
			l := &ladder{
				ctx:   t.Context(),
				taker: process,
				calls: 1,
				left:  func() time.Duration { return 3 * time.Second },
			}
			if turn := l.lengthen(l.count(1)); l.untimed != (untimed > 0) || turn.Wall > time.Second {
				t.Errorf("seed %d, %v untimed: %d iterations in %v", seed, untimed, turn.Iterations, turn.Wall)
			}
		}
	}
}

func TestASlowSetUpIsRepeatedOnlyAFewTimes(t *testing.T) {
	for _, setUp := range []time.Duration{time.Second, 4 * time.Second, 20 * time.Second} {
		w := newWorld(t)
		w.benchmark["A"] = behaviour{each: 1, setUp: setUp}
		process := w.start(worker.Spec{Name: "A", Limits: worker.Limits{Deadline: time.Minute}})
		l := &ladder{ctx: t.Context(), taker: process, calls: 1, left: func() time.Duration { return time.Minute }}
		if turn := l.lengthen(l.count(1)); w.turns > 4 || l.timedPart(turn) < shortestTurn/2 {
			t.Errorf("with %v of set-up, %d turns lead to %d iterations", setUp, w.turns, turn.Iterations)
		}
	}
}
