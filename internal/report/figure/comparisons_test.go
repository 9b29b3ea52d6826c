package figure

import (
	"testing"

	"puzzlebench/internal/report/analysis"
)

func TestAChangeThatRoundsToNothingHasNoSign(t *testing.T) {
	for _, c := range []struct {
		ratio, margin float64
		want          string
	}{
		{0.996, 0.3, "0%"}, {1.004, 0.3, "0%"}, {0.9996, 0.01, "0.0%"}, {1, 0, "0.0%"},
		{0.996, 0.01, "-0.4%"}, {1.1, 0.3, "+10%"}, {2, 0.01, "+100.0%"}, {1.0 / 62500, 0, "62,500× as fast"}, {12, 0.1, "12.0× as long"},
	} {
		if got := Change(c.ratio, analysis.Estimate{Low: c.ratio - c.margin, High: c.ratio + c.margin}, "sec/op"); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
