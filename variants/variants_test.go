package variants

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"puzzlebench/variants/convert"
	"puzzlebench/variants/elevator"
	"puzzlebench/variants/password"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed on the command line still overrules it
	m.Run()
}

type failer interface{ Fatalf(string, ...any) }

// agree holds to an answer every variant that is meant to be right, and that takes the input.
func agree[I input](t failer, solvers []solver[I], in I, want int) (answered int) {
	for _, s := range solvers {
		if s.Wrong {
			continue
		}
		got, err := s.answer(in)
		if err != nil {
			continue
		}
		if answered++; got != want {
			t.Fatalf("%s gives %d, not %d, for %.300s", s.Name, got, want, fmt.Sprint(in))
		}
	}
	return answered
}

func exhaust[I input](t *testing.T, solvers []solver[I], small func(func(I)), oracle func(I) int, inputs int) {
	t.Parallel()
	able, answers := 0, 0
	for _, s := range solvers {
		if !s.Wrong && s.Unavailable() == nil {
			able++
		}
	}
	small(func(in I) { answers += agree(t, solvers, in, oracle(in)) })
	if able == 0 || answers != able*inputs {
		t.Errorf("%d variants gave %d answers to %d inputs", able, answers, inputs)
	}
}

func TestEveryVariantAgreesWithItsOracleOnEverySmallInput(t *testing.T) {
	t.Run("convert", func(t *testing.T) { exhaust(t, convertSolvers, convert.SmallInputs, convert.Oracle, 71_981) })
	t.Run("password", func(t *testing.T) {
		small := func(try func(password.Input)) { password.SmallInputs(func(_ int, in password.Input) { try(in) }) }
		exhaust(t, passwordSolvers, small, password.Oracle, 8100)
	})
	t.Run("elevator", func(t *testing.T) { exhaust(t, elevatorSolvers, elevator.SmallInputs, elevator.Oracle, 1e5) })
}

func TestTheCounterExampleIsThePublishedOne(t *testing.T) {
	var wrong []convert.Input
	convert.SmallInputs(func(in convert.Input) {
		if convert.SolveEarlyExit(in) != convert.Oracle(in) {
			wrong = append(wrong, in)
		}
	})
	if len(wrong) != 7115 || wrong[0].String() != "1 4 2" {
		t.Errorf("it is wrong on %d inputs", len(wrong))
	}
}

func parsed[I input](t failer, parse func([]string) (I, error), words ...any) I {
	in, err := parse(strings.Fields(fmt.Sprintln(words...)))
	if err != nil {
		t.Fatalf("%v: %v", words, err)
	}
	return in
}

func holdTo[I input](
	t *testing.T, solvers []solver[I], parse func([]string) (I, error), oracle func(I) int, published map[string]int,
) {
	for words, want := range published {
		in := parsed(t, parse, words)
		if got := oracle(in); got != want || agree(t, solvers, in, want) == 0 {
			t.Errorf("%s: the oracle answers %d, and the published answer is %d", words, got, want)
		}
	}
}

func TestPublishedAnswers(t *testing.T) {
	holdTo(t, convertSolvers, convert.Parse, convert.Oracle, map[string]int{
		"10 40 5": 2, "10 40 30": 1, "2 5 4": -1, // Programmers 154538
		"1 10 1": 3, // Baekjoon 1463
	})
	holdTo(t, passwordSolvers, password.Parse, password.Oracle, map[string]int{
		"1033 8179":     6,
		"1373 8017":     7,
		"1033 1033":     0,  // POJ 3126
		"294001 995833": -1, // OEIS A158124: 294001 has no prime neighbour
		"97 53":         3,
		"389 761":       6,
		"4651 6983":     8,
		"88259 99721":   10, // OEIS A353737
	})
	const pi = "314159265358979323846264338327950288419716939937551058209749445923078164062862089986280348253421170"
	holdTo(t, elevatorSolvers, elevator.Parse, elevator.Oracle, map[string]int{
		"16": 6, "2554": 16, // Programmers 148653
		"36": 8, "91": 3, pi: 243, // AtCoder ABC155 E
	})
}

func TestLargeConversions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, n := rapid.IntRange(1, 200).Draw(t, "x"), rapid.IntRange(1, 300).Draw(t, "n")
		in := parsed(t, convert.Parse, x, rapid.IntRange(1, 60_000).Draw(t, "y"), n)
		var quick []solver[convert.Input]
		for _, s := range convertSolvers {
			if s.limit == nil || in.Size() <= 300 {
				quick = append(quick, s)
			}
		}
		agree(t, quick, in, convert.Oracle(in))
	})
}

func TestArgumentsFarPastTheTargetDoNotOverflow(t *testing.T) {
	const most = 1_000_000_000_000_000_000
	for _, v := range [][3]int64{{most, 5, 1}, {1, 6, most}, {1, 7, most}, {1<<32 + 1, 9, 1}, {1, 7, 1<<32 + 1}} {
		in := parsed(t, convert.Parse, v[0], v[1], v[2])
		agree(t, convertSolvers, in, convert.Oracle(in))
	}
}

func TestLargePasswords(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 90 {
		in := password.Random(3+i%3, rng)
		from, to, _ := strings.Cut(in.String(), " ")
		switch i / 3 % 3 { // a number that ends in any digit is seldom prime
		case 1:
			in = parsed(t, password.Parse, fmt.Sprint(from[:len(from)-1], rng.IntN(10)), to)
		case 2:
			in = parsed(t, password.Parse, from, fmt.Sprint(to[:len(to)-1], rng.IntN(10)))
		}
		agree(t, passwordSolvers, in, password.Oracle(in))
	}
}

func TestSolvingNamesTheLimitThatItMeets(t *testing.T) {
	for _, test := range []struct{ variant, words, want string }{
		{"bfs-shift", "1 1000001 1", "y ≤ 1,000,000"},
		{"bfs-revisit", "7 1000000 7", "at most 30,000,000 queued values"},
		{"memo-table", "1 1000000000000000000 1048576", "at most 250,000 remembered values"},
		{"bsf", "1 2 3", "choose from bfs-shift, "},
	} {
		problem, err := Puzzles()[0].Parse(strings.Fields(test.words))
		if err == nil {
			_, err = problem.Solve(test.variant)
		}
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s on %s: %v", test.variant, test.words, err)
		}
	}
}
