package schedule

import (
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

func TestTheLeaderIsTheOneThatThePairedRoundsShow(t *testing.T) {
	a := takeUp(&results.Step{Key: results.Key{Name: "a"}}, nil)
	b := takeUp(&results.Step{Key: results.Key{Name: "b"}}, nil)
	for round := 1; round <= 30; round++ {
		if round > 10 { // only b goes on, while the machine is slow
			b.times.Add(2, round, 0)
			continue
		}
		a.times.Add(1.2+float64(round)/1000, round, 0)
		b.times.Add(1, round, 0)
	}
	quotes := []results.Quote{{Ranked: []string{"a", "b"}, Field: true}}
	g := &group{PlannedGroup: &results.PlannedGroup{Quotes: quotes}, steps: []*step{a, b}}
	if g.rank(stats.RuleOf(results.Settings{})); g.isNamedLeader(a) || !g.isNamedLeader(b) {
		t.Errorf("%s leads", g.rankings[0][0].Name)
	}
}
