package figure

import (
	"testing"

	"puzzlebench/reports/analysis"
)

func TestAChangeThatRoundsToNothingHasNoSign(t *testing.T) {
	for _, c := range []struct {
		ratio, margin float64
		want          string
	}{
		{0.996, 0.3, "0%"}, {1.004, 0.3, "0%"}, {0.9996, 0.01, "0.0%"}, {1, 0, "0.0%"},
		{0.996, 0.01, "-0.4%"}, {1.1, 0.3, "+10%"}, {2, 0.01, "+100.0%"}, {1.0 / 62500, 0, "62,500× as fast"}, {12, 0.1, "12.0× as long"},
	} {
		got := Change(c.ratio, analysis.Estimate{Low: c.ratio - c.margin, High: c.ratio + c.margin}, "sec/op")
		if got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestAnIntervalOfFactorsAscends(t *testing.T) {
	for want, ends := range map[string][2]float64{
		"16.0× to 20.0× as fast": {0.05, 0.0625}, "16.0× to 20.0× as long": {16, 20}, "+10.0% to +20.0%": {1.1, 1.2},
	} {
		var r analysis.Ratio
		r.Estimate = analysis.Estimate{Value: ends[0], Low: ends[0], High: ends[1], N: 6}
		if got := ChangeInterval(r, "sec/op"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
