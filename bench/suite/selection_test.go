package suite

import (
	"fmt"
	"testing"

	"puzzlebench/bench/results"
)

func TestAPreviewsLargestSizeStandsInForTheHeadline(t *testing.T) {
	var cases []results.Case
	for _, series := range []string{"main", "side"} {
		for _, size := range []float64{10, 100, 1000} {
			name := fmt.Sprintf("F/impl=%s/n=%v", series, size)
			c := results.Case{Series: series, Quick: size < 1000}
			if c.Name, c.Size = name, size; series == "main" && size == 1000 {
				c.Priority = results.Headline
			}
			cases = append(cases, c)
		}
	}
	selected, err := Select(cases, results.Settings{Quick: true}, "")
	if err != nil || len(selected) != 4 {
		t.Fatal(selected, err)
	}
	for _, c := range selected {
		if (c.Priority == results.Headline) != (c.Name == "F/impl=main/n=100") {
			t.Errorf("%s: headline is %v", c.Name, c.Priority)
		}
	}
}

func TestBenchReadsASpaceAsGoTestDoes(t *testing.T) {
	matches, err := BenchMatcher("Route/not found")
	if err != nil || !matches("Route/not_found") || matches("Route/found") {
		t.Error(err)
	}
}
