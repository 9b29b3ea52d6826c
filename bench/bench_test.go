package bench

import (
	"slices"
	"testing"

	"puzzlebench/variants/elevator"
)

func TestNoCaseHasAnEmptyPool(t *testing.T) {
	for _, c := range Catalogue(Puzzles()).Cases {
		if c.Inputs < 1 {
			t.Errorf("%s has %d inputs", c.Name, c.Inputs)
		}
	}
}

func TestASlowVariantTakesTheStartOfThePool(t *testing.T) {
	answers := map[string][]int{}
	for _, c := range elevator.Puzzle().Cases() {
		if c.Workload == "random" && c.Size == 12 && (c.Variant == "recursive" || c.Variant == "swar") {
			job, err := c.Load()
			if err != nil {
				t.Fatal(err)
			}
			answers[c.Variant] = job.Expected()
		}
	}
	few, all := answers["recursive"], answers["swar"]
	if len(few) == 0 || len(few) >= len(all) || !slices.Equal(few, all[:len(few)]) {
		t.Errorf("%d inputs of %d", len(few), len(all))
	}
}
