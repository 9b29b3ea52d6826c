package schedule

import (
	"slices"
	"testing"
)

func TestPiecesLieOnBothSidesOfTheSlowCallAndTheirHeapsFarApart(t *testing.T) {
	round := Round{Phase: 0.9, Parts: []Part{{pieces: 6}, {pieces: 1}, {pieces: 2}}}
	var places [][]int
	var phases []float64
	for _, sweep := range round.Sweeps() {
		places, phases = append(places, sweep.Places), append(phases, sweep.Phase)
	}
	if want := [][]int{{0}, {0}, {0, 2}, {1}, {0, 2}, {0}, {0}}; !slices.EqualFunc(places, want, slices.Equal) {
		t.Errorf("the sweeps take the parts %v", places)
	}
	slices.Sort(phases)
	for i, phase := range phases {
		if phase < 0 || phase >= 1 || i > 0 && phase-phases[i-1] < 0.05 {
			t.Fatalf("the phases are %.2f", phases)
		}
	}
}
