package session

import (
	"testing"
	"time"

	"puzzlebench/internal/measure/worker"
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
