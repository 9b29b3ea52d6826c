package suite

import "testing"

func TestBenchReadsASpaceAsGoTestDoes(t *testing.T) {
	matches, err := BenchMatcher("Route/not found")
	if err != nil || !matches("Route/not_found") || matches("Route/found") {
		t.Error(err)
	}
}
