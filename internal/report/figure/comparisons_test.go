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
		{0.996, 0.01, "-0.4%"}, {1.1, 0.3, "+10%"}, {2, 0.01, "+100.0%"},
	} {
		if got := Change(c.ratio, analysis.Estimate{Low: c.ratio - c.margin, High: c.ratio + c.margin}); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
