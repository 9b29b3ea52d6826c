package suite

import (
	"fmt"
	"testing"

	"puzzlebench/bench/results"
)

func TestAPreviewsLargestSizeStandsInForTheHeadline(t *testing.T) {
	var cases []Case
	for _, series := range []string{"main", "side"} {
		for _, size := range []float64{10, 100, 1000} {
			name := fmt.Sprintf("F/impl=%s/n=%v", series, size)
			cases = append(
				cases,
				Case{
					Name:     name,
					Series:   series,
					Size:     size,
					Quick:    size < 1000,
					Headline: series == "main" && size == 1000,
				},
			)
		}
	}
	selected, err := Select(cases, results.Settings{Quick: true}, "")
	if err != nil || len(selected) != 4 {
		t.Fatal(selected, err)
	}
	for _, c := range selected {
		if c.Headline != (c.Name == "F/impl=main/n=100") {
			t.Errorf("%s: headline is %v", c.Name, c.Headline)
		}
	}
}
