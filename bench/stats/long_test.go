package stats

import "testing"

func TestOnlyALongRunThatAgreesMakesTwoCasesTheSame(t *testing.T) {
	rule := Rule{Better: -1, Within: 0.03, NeedsLongRun: true}
	for _, c := range []struct {
		long     []float64
		want     Verdict
		disputed bool
	}{
		{nil, Unresolved, false},
		{[]float64{1.004}, Same, false},
		{[]float64{1.2, 1.19}, Unresolved, true},
		{[]float64{1.2, 1.001}, Same, false},
		{[]float64{0.8}, Unresolved, true},
	} {
		a, b := draw(seeded(), 12, 1, 0.001), draw(seeded(), 12, 1, 0.001)
		for i, ratio := range c.long {
			a.AddLong(ratio, 100+i)
			b.AddLong(1, 100+i)
		}
		if r := Paired(a, b); rule.Judge(r) != c.want || rule.Disputed(r) != c.disputed {
			t.Errorf("%v: %s, and disputed is %v", c.long, rule.Judge(r), rule.Disputed(r))
		}
	}
}
