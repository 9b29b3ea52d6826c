package convert

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func drawInput(t *rapid.T, largest int64) Input {
	return Input{
		rapid.Int64Range(1, 200).Draw(t, "x"),
		rapid.Int64Range(1, largest).Draw(t, "y"),
		rapid.Int64Range(1, 300).Draw(t, "n"),
	}
}

func TestHardestTargets(t *testing.T) {
	for size, want := range map[int64]int64{10: 5, 300_000: 155_519, 1_000_000: 933_119} {
		if got := hardestTarget(size); got != want {
			t.Errorf("up to %d: got %d, want %d", size, got, want)
		}
	}
	if got := SolveMemoTable(Input{1, 933_119, 1}); got != 30 {
		t.Errorf("933,119 takes %d steps, want 30", got)
	}
}

func TestMemoVariantsAgreeUpToTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t, puzzleLimit)
		in.y = puzzleLimit + 1 - in.y
		steps := SolveMemoMap(in)
		if table := SolveMemoTable(in); table != steps {
			t.Fatalf("the table gives %d and the map %d", table, steps)
		}
		if steps >= 0 && steps < 10_000 {
			replay(t, in, steps)
		}
	})
}

func TestMemoVariantsRefuseTooManyStates(t *testing.T) {
	in := Input{1, puzzleLimit, 1 << 20}
	if SolveMemoMap(in) != Refused || SolveMemoTable(in) != Refused {
		t.Error("a memo variant went past its limit")
	}
}

func TestMemoTableDoesNotAllocateUntilItGrows(t *testing.T) {
	for _, in := range []Input{{1, 933_119, 1}, {1, puzzleLimit, 1}, {2, 1000, 6}} {
		if allocations := testing.AllocsPerRun(3, func() { SolveMemoTable(in) }); allocations != 0 {
			t.Errorf("%v: %v allocations", in, allocations)
		}
	}
}

func TestPathsReplay(t *testing.T) {
	if got, _ := Path(Input{10, 40, 5}); got != "10 ×2 → 20 ×2 → 40" {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t, 20_000)
		replay(t, in, Oracle(in))
	})
}

func replay(t *rapid.T, in Input, steps int) {
	text, err := Path(in)
	if err != nil || (text == "") != (steps == NoWay) {
		t.Fatalf("%q, %v for %d steps", text, err, steps)
	}
	if text == "" {
		return
	}
	words, v := strings.Fields(text), in.x
	for i := 1; i < len(words); i += 3 {
		next, legal := map[string]int64{"×2": 2 * v, "×3": 3 * v, "+" + strconv.FormatInt(in.n, 10): v + in.n}[words[i]]
		v = next
		if !legal || words[i+2] != strconv.FormatInt(v, 10) {
			t.Fatalf("%q goes wrong at word %d", text, i)
		}
	}
	if v != in.y || len(words)/3 != steps {
		t.Fatalf("%q does not reach %d in %d steps", text, in.y, steps)
	}
}

func TestCountsFollowTheSearch(t *testing.T) {
	// From 1 to 10: 1 queues 2 and 3; 2 queues 4 and 6; 3 queues 9; 4 queues 5 and 8; 6 queues 7; 9 finds 10.
	got := CountShift(Input{1, 10, 1})
	if got["dequeued"] != 6 || got["peak-queue"] != 4 || got["moved"] != 0+1+2+2+3+3 {
		t.Errorf("got %v", got)
	}
}

func TestShiftsAgreeWithTheTableUpToTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			in := Input{rapid.Int64Range(1, puzzleLimit).Draw(t, "x"), rapid.Int64Range(1, puzzleLimit).Draw(t, "y"), 1}
			if got, want := SolveMemoShifts(in), SolveMemoTable(in); got != want {
				t.Fatalf("%v: %d, not %d", in, got, want)
			}
		}
	})
}

func TestLanesAgreeWithTheTableUpToTheirWidest(t *testing.T) {
	if why := NeedsAVX2(); why != nil {
		t.Skip(why)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		in := Random(50_000_000>>rng.IntN(22), rng)
		if in.n |= 1; rng.IntN(2) == 0 {
			in.x = 1 + rng.Int64N(3)
		}
		if got, want := SolveMemoLanes(in), SolveMemoTable(in); got != want {
			t.Fatalf("%v gives %d, not %d", in, got, want)
		}
	}
}
