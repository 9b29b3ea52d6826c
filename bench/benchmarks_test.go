package bench

import (
	"os"
	"strings"
	"testing"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/problem/harness"
	"puzzlebench/variants"
)

func BenchmarkConvert(b *testing.B)  { run(b, "convert", serveConvert) }
func BenchmarkPassword(b *testing.B) { run(b, "password", servePassword) }
func BenchmarkElevator(b *testing.B) { run(b, "elevator", serveElevator) }

// run serves the order that puzzlebench gave this process. Under plain go test there is none, so it orders every case.
func run(b *testing.B, puzzle string, serve func(*testing.B)) {
	if os.Getenv(harness.OrderVariable) != "" {
		serve(b)
		return
	}
	for _, order := range ordersOf(b, puzzle) {
		b.Setenv(harness.OrderVariable, order)
		serve(b)
	}
}

// ordersOf returns only texts, so that the puzzle's syntax does not stay on the heap and slow the collector.
func ordersOf(t testing.TB, puzzle string) (orders []string) {
	d := declared(t, puzzle)
	for _, c := range d.Cases() {
		if c.Outcome.Kind == "" {
			_, order, _ := strings.Cut(d.Order(c).Environment()[0], "=")
			orders = append(orders, order)
		}
	}
	return orders
}

func declared(t testing.TB, puzzle string) *problem.Declared {
	d, err := problem.ReadTree(variants.Sources(), puzzle)
	if err != nil {
		t.Fatal(err)
	}
	return d
}
