package stats

import (
	"testing"

	"puzzlebench/bench/results"
)

func TestHowACaseStandsAgainstALimit(t *testing.T) {
	for name, c := range map[string]struct {
		now      *results.Cell
		long     []float64
		caution  results.CautionKind
		standing Standing
		reason   Reason
		needs    Need
	}{
		"under":              {timed(12, 1.05, 0.001), []float64{1.05}, "", Cleared, "", Nothing},
		"no long run":        {timed(12, 1.05, 0.001), nil, "", Unjudged, NoLongRun, LongRun},
		"a rare cost":        {timed(12, 1, 0.001), []float64{1.3}, "", Unjudged, LongRunDisagrees, LongRun},
		"a caution":          {timed(12, 1, 0.001), []float64{1}, results.FirstCall, Uncleared, Cautioned, Nothing},
		"ignores its count":  {timed(12, 1, 0.001), []float64{1}, results.IgnoresN, Unjudged, IgnoresN, NoRemedy},
		"over":               {timed(12, 1.2, 0.001), nil, "", Over, "", Nothing},
		"over, with caution": {timed(12, 1.2, 0.001), nil, results.FirstCall, Over, "", Nothing},
		"likely under":       {timed(12, 1.095, 0.01), []float64{1.09}, "", Uncleared, Wide, MoreRounds},
		"likely over":        {timed(12, 1.105, 0.01), []float64{1.09}, "", Unjudged, Wide, MoreRounds},
		"only just under":    {timed(12, 1.088, 0.01), []float64{1.09}, "", Cleared, "", MoreRounds},
		"reaches far":        {timed(6, 1, 0.5), []float64{1}, "", Unjudged, Wide, MoreRounds},
		"too few":            {timed(3, 1, 0.001), []float64{1}, "", Unjudged, TooFew, MoreRounds},
	} {
		old, rule := steady(12), gated(1.1)
		rule.NeedsLongRun = true
		withLong(c.now, old, c.long...)
		if c.caution != "" {
			old.Cautions = []results.Caution{{Kind: c.caution}}
		}
		got := rule.Compare(c.now, old)
		if is := got.Clearance(); is.Standing != c.standing || is.Reason != c.reason || got.Needs() != c.needs {
			t.Errorf("%s: %+v, needing %d; %+v", name, is, got.Needs(), got.Estimate)
		}
	}
}

func TestOneCoreDecidesUnlessAllCoresContradictIt(t *testing.T) {
	for name, c := range map[string]struct {
		all, wobble, oneCore, long float64
		want                       Standing
		onOneCore                  bool
	}{
		"clears":              {1.02, 0.15, 1, 1, Cleared, true},
		"fails":               {1.09, 0.15, 1.15, 1, Over, true},
		"is not needed":       {1, 0.001, 1.5, 1, Cleared, false},
		"lies apart":          {1.09, 0.02, 1, 1, Uncleared, false},
		"against a real loss": {1.15, 0.1, 1.08, 1, Unjudged, false},
		"against a rare cost": {1.02, 0.15, 1, 1.5, Unjudged, false},
	} {
		now, old, rule := timed(12, c.all, c.wobble), steady(12), gated(1.1)
		now.OneCore, old.OneCore, rule.NeedsLongRun = timed(12, c.oneCore, 0.001), steady(12), true
		withLong(now, old, c.long)
		if got := rule.Compare(now, old).Clearance(); got.Standing != c.want || got.OnOneCore != c.onOneCore {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestOnlyALossThatIsNoAccidentFailsALimitOfZero(t *testing.T) {
	rule := gated(1)
	rule.Family = 500
	for level, want := range map[[2]float64]Standing{{1.02, 0.015}: Unjudged, {1.02, 0.001}: Over, {1.1, 0.06}: Over} {
		if got := rule.Compare(timed(12, level[0], level[1]), steady(12)); got.Clearance().Standing != want {
			t.Errorf("%v: %+v, at %+v", level, got.Clearance(), got.Estimate)
		}
	}
}

func TestACostThatDependsOnTheCountIsComparedOnlyAtOneCount(t *testing.T) {
	for count, want := range map[int]Standing{100: Over, 200: Unjudged} {
		now, old := timed(12, 2, 0.001), steady(12)
		now.Iterations, old.Iterations, old.Cautions = count, 100, []results.Caution{{Kind: results.DependsOnN}}
		if got := gated(1.1).Compare(now, old).Clearance(); got.Standing != want {
			t.Errorf("at %d against 100: %+v", count, got)
		}
	}
}
