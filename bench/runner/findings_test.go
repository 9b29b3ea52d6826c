package runner

import (
	"testing"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

func TestAPilotsCallOfSecondsIsOneOfTheSixSamples(t *testing.T) {
	w := newWorld(t)
	w.add(Case{Group: "one", Essential: true}, "Slow", behaviour{each: 10 * time.Second})
	w.add(Case{Group: "one"}, "Quick", behaviour{each: time.Millisecond})
	cells, err := w.run(results.Settings{BudgetSeconds: 65}, false)
	slow, quick := times(cells["Slow"]), times(cells["Quick"])
	if err != nil || len(slow.Values) != 6 || w.started["Slow"] != 6 || stats.Paired(slow, quick).N != 5 {
		t.Errorf("%d processes gave %v: %v", w.started["Slow"], slow, err)
	}
}

func TestASlowCallAwayFromTheHeadlinesIsNotMadeAgainForItsFirstSample(t *testing.T) {
	w := newWorld(t)
	w.add(Case{Group: "head", Headline: true}, "Head", behaviour{each: 400 * time.Millisecond})
	w.add(Case{Group: "side"}, "Side", behaviour{each: 400 * time.Millisecond})
	cells, err := w.run(results.Settings{BudgetSeconds: 20}, false)
	for name, unkept := range map[string]int{"Head": 1, "Side": 0} {
		if samples := len(times(cells[name]).Values); err != nil || w.started[name] != samples+unkept {
			t.Errorf("%s has %d samples from %d processes: %v", name, samples, w.started[name], err)
		}
	}
}
