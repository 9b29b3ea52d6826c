package queue

import (
	"math/rand/v2"
	"testing"
)

func TestEveryQueueIsFirstInFirstOut(t *testing.T) {
	for name, q := range map[string]interface {
		Len() int
		Push(int32)
		Pop() int32
	}{"shift": &Shift{}, "reslice": &Reslice{}, "index": &Index{}, "ring": &Ring{}, "tally": &Tally{}} {
		rng := rand.New(rand.NewPCG(1, 1))
		var pushed, popped int32
		for range 20_000 {
			if pushed == popped || rng.IntN(100) < 55 {
				q.Push(pushed)
				pushed++
			} else if got := q.Pop(); got == popped {
				popped++
			} else {
				t.Fatalf("%s: popped %d, want %d", name, got, popped)
			}
			if q.Len() != int(pushed-popped) {
				t.Fatalf("%s: length %d, want %d", name, q.Len(), pushed-popped)
			}
		}
	}
}

func TestTallyCountsWhatShiftWouldMove(t *testing.T) {
	var q Tally
	for v := range int32(4) {
		q.Push(v)
	}
	q.Pop()
	q.Pop()
	got := q.ShiftCounts()
	if got["dequeued"] != 2 || got["peak-queue"] != 4 || got["moved"] != 3+2 || got["moved-B"] != 20 {
		t.Errorf("got %v", got)
	}
}
