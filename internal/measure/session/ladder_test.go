package session

import (
	"testing"
	"time"

	"puzzlebench/internal/measure/worker"
	"puzzlebench/internal/record"
	"puzzlebench/internal/stats"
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
			cells, err := w.run(record.Settings{BudgetSeconds: 8, Rounds: 3}, false)
			if read := stats.Median(times(cells["A"]).Values); err != nil || read > 1.1*30e-9 {
				t.Errorf("with %v of set-up and turn %d disturbed, it reads %v s with the cautions %v: %v",
					once, disturbAt, read, cells["A"].Cautions, err)
			}
		}
	}
}
