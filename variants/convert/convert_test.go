package convert

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"puzzlebench/variants"
)

func drawInput(t *rapid.T, largest int64) input {
	return input{
		rapid.Int64Range(1, 200).Draw(t, "x"),
		rapid.Int64Range(1, largest).Draw(t, "y"),
		rapid.Int64Range(1, 300).Draw(t, "n"),
	}
}

func TestLargeInputs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t, 60_000)
		want := oracle(in)
		for _, v := range definition().Variants {
			if v.Role != "" || v.Unavailable != "" || v.Accepts != nil && in.y > 300 ||
				v.Accepts != nil && !v.Accepts(in) {
				continue
			}
			if got := v.Solve(in); got != want {
				t.Fatalf("%s gives %d, not %d", v.Name, got, want)
			}
		}
	})
}

func TestArgumentsFarPastTheTargetDoNotOverflow(t *testing.T) {
	for _, in := range []input{{puzzleLimit, 5, 1}, {1, 6, puzzleLimit}, {1, 7, puzzleLimit}, {1<<32 + 1, 9, 1}, {1, 7, 1<<32 + 1}} {
		for _, v := range definition().Variants {
			if v.Role != "" || v.Unavailable != "" {
				continue
			}
			if got, want := v.Solve(in), oracle(in); got != want {
				t.Errorf("%s %v gives %d, not %d", v.Name, in, got, want)
			}
		}
	}
}

func TestHardestTargets(t *testing.T) {
	for size, want := range map[int64]int64{10: 5, 300_000: 155_519, 1_000_000: 933_119} {
		if got := hardestTarget(size); got != want {
			t.Errorf("up to %d: got %d, want %d", size, got, want)
		}
	}
	if got := solveMemoTable(input{1, 933_119, 1}); got != 30 {
		t.Errorf("933,119 takes %d steps, want 30", got)
	}
}

func TestMemoVariantsAgreeUpToTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t, puzzleLimit)
		in.y = puzzleLimit + 1 - in.y
		steps := solveMemoMap(in)
		if table := solveMemoTable(in); table != steps {
			t.Fatalf("the table gives %d and the map %d", table, steps)
		}
		if steps >= 0 && steps < 10_000 {
			replay(t, in, steps)
		}
	})
}

func TestMemoVariantsRefuseTooManyStates(t *testing.T) {
	in := input{1, puzzleLimit, 1 << 20}
	if solveMemoMap(in) != variants.Refused || solveMemoTable(in) != variants.Refused {
		t.Error("a memo variant went past its limit")
	}
}

func TestMemoTableDoesNotAllocateUntilItGrows(t *testing.T) {
	for _, in := range []input{{1, 933_119, 1}, {1, puzzleLimit, 1}, {2, 1000, 6}} {
		if allocations := testing.AllocsPerRun(3, func() { solveMemoTable(in) }); allocations != 0 {
			t.Errorf("%v: %v allocations", in, allocations)
		}
	}
}

func TestPathsReplay(t *testing.T) {
	if got, _ := path(input{10, 40, 5}); got != "10 ×2 → 20 ×2 → 40" {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t, 20_000)
		replay(t, in, oracle(in))
	})
}

func replay(t *rapid.T, in input, steps int) {
	text, err := path(in)
	if err != nil || (text == "") != (steps == variants.NoWay) {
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
	got := countShift(input{1, 10, 1})
	if got["dequeued"] != 6 || got["peak-queue"] != 4 || got["moved"] != 0+1+2+2+3+3 {
		t.Errorf("got %v", got)
	}
}

func TestShiftsAgreeWithTheTableUpToTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			in := input{rapid.Int64Range(1, puzzleLimit).Draw(t, "x"), rapid.Int64Range(1, puzzleLimit).Draw(t, "y"), 1}
			if got, want := solveMemoShifts(in), solveMemoTable(in); got != want {
				t.Fatalf("%v: %d, not %d", in, got, want)
			}
		}
	})
}

func TestLanesAgreeWithTheTableUpToTheirWidest(t *testing.T) {
	if why := whyNoAVX2(); why != "" {
		t.Skip(why)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		in := randomInput(50_000_000>>rng.IntN(22), rng)
		if in.n |= 1; rng.IntN(2) == 0 {
			in.x = 1 + rng.Int64N(3)
		}
		if got, want := solveMemoLanes(in), solveMemoTable(in); got != want {
			t.Fatalf("%v gives %d, not %d", in, got, want)
		}
	}
}
