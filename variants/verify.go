package variants

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Verdict is what verification found out about one variant.
type Verdict struct {
	Variant     string
	Role        Role
	Unavailable string
	Checked     int
	Wrong       int
	// FirstWrong is the smallest input answered wrongly, with both answers.
	FirstWrong string
}

// AsExpected reports whether the variant was right throughout or, for a counter-example, was not.
func (v Verdict) AsExpected() bool { return (v.Wrong > 0) == (v.Role == CounterExample) }

const largeInputs = 25

// Verify implements [Puzzle]. It fails if the oracle itself contradicts a published answer.
func (d *Definition[I]) Verify() ([]Verdict, error) {
	inputs := slices.Collect(d.Small)
	small := len(inputs)
	for _, example := range d.Examples {
		if got := d.Oracle(example.Input); got != example.Answer {
			return nil, fmt.Errorf("%s %s: the oracle answers %d, but the published answer is %d",
				d.Name, example.Input, got, example.Answer)
		}
		inputs = append(inputs, example.Input)
	}
	rng := rand.New(rand.NewPCG(2, 0))
	for range largeInputs {
		inputs = append(inputs, d.Large(rng))
	}
	expected := solveAll(d.Oracle, inputs, make([]int, len(inputs)))

	var verdicts []Verdict
	for _, v := range d.Variants {
		switch v.Role {
		case Floor:
		case CounterExample:
			verdicts = append(verdicts, d.check(v, inputs[:small], expected))
		default:
			verdicts = append(verdicts, d.check(v, inputs, expected))
		}
	}
	return verdicts, nil
}

func (d *Definition[I]) check(v Variant[I], inputs []I, expected []int) Verdict {
	verdict := Verdict{Variant: v.Name, Role: v.role(), Unavailable: v.Unavailable}
	solvers := map[int64]func(I) int{}
	for i, in := range inputs {
		if d.admit(v, in) != nil {
			continue
		}
		if solvers[in.Size()] == nil {
			solvers[in.Size()] = v.solver(in.Size())
		}
		verdict.Checked++
		if got := solvers[in.Size()](in); got != expected[i] {
			verdict.Wrong++
			if verdict.Wrong == 1 {
				verdict.FirstWrong = fmt.Sprintf("%s gives %d, not %d", Excerpt(in.String()), got, expected[i])
			}
		}
	}
	return verdict
}
