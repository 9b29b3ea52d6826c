package suite

import (
	"testing"
	"time"
)

func TestASlowLinkerShortensTheDefaultBudgetUpToAPoint(t *testing.T) {
	for linking, want := range map[time.Duration]float64{10 * time.Second: 45, 20 * time.Second: 35, time.Hour: 34} {
		if got := comparisonBudget(28, linking, 0); got != want {
			t.Errorf("after %v of linking it is %v s", linking, got)
		}
	}
}
