package session

import (
	"fmt"
	"testing"
	"time"

	"puzzlebench/internal/record"
)

func TestTheControlIsACaseWithACloseRival(t *testing.T) {
	w := newWorld(t)
	for i, each := range []time.Duration{900, 10, 11, 100} {
		w.add(Case{Group: "one"}, fmt.Sprint("C", i), behaviour{each: each * time.Microsecond})
	}
	cells, err := w.run(record.Settings{BudgetSeconds: 10}, false)
	for name, cell := range cells {
		if err != nil || len(cell.Control.Values) > 0 != (name == "C1") {
			t.Errorf("%s has %d control samples: %v", name, len(cell.Control.Values), err)
		}
	}
}
