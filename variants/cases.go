package variants

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"puzzlebench/bench/results"
)

// Case is one variant on one workload at one size.
type Case struct {
	results.Case
	// Load makes the inputs, or says why the variant cannot take them.
	Load func() (Job, error)
}

// Job is a case with its inputs made.
type Job struct {
	// RealSize is the size of a lone input, which a workload may choose below the nominal one. It is 0 for a pool.
	RealSize int64
	// Start does any set-up that is not to be timed.
	Start func() Task
	// Expected returns the oracle's answers; it is nil for a variant that solves nothing.
	Expected func() []int
	// Input spells out the pool's i-th input.
	Input func(i int) string
	// Counts returns the work done per input.
	Counts func() Counts
}

// Task is the code to time.
type Task struct {
	// Run solves the pool's inputs from one index up to another.
	Run func(from, to int)
	// Answers are the latest to each input.
	Answers func() []int
}

// pool is the inputs and right answers that all variants share at one workload and size.
type pool[I Input] struct {
	inputs   func() []I
	expected func() []int
}

// Function implements [Puzzle].
func (d *Definition[I]) Function() string { return strings.ToUpper(d.Name[:1]) + d.Name[1:] }

// Cases implements [Puzzle].
func (d *Definition[I]) Cases() (cases []Case) {
	for _, w := range d.Workloads {
		for _, size := range d.Sizes {
			if w.Sizes != nil && !slices.Contains(w.Sizes, size) {
				continue
			}
			count := 1
			if w.PoolSize != nil {
				count = w.PoolSize(size)
			}
			shared := d.newPool(w, size, count)
			for i := range d.Variants {
				v := &d.Variants[i]
				count, shared := count, shared
				if v.MostInputs != nil && v.MostInputs(size) < count {
					count = v.MostInputs(size)
					shared = d.newPool(w, size, count) // the same seed gives the same start
				}
				for _, timed := range v.timed() {
					c := Case{
						d.caseOf(w, v, timed.Name, size),
						func() (Job, error) { return d.load(*v, timed.Role, shared) },
					}
					if c.Inputs = count; timed.Role == results.Setup {
						c.Inputs = 1
					}
					cases = append(cases, c)
				}
			}
		}
	}
	return cases
}

func (d *Definition[I]) caseOf(w Workload[I], v *Variant[I], name string, size int64) results.Case {
	c := (&results.Problem{Function: d.Function(), SizeKey: d.SizeKey}).Case(w.Name, name, size)
	isFirst := w.Name == d.Workloads[0].Name
	c.Quick = isFirst && slices.Contains(d.QuickSizes, size)
	c.Keep = v.Essential && w.Sizes == nil && size == slices.Max(d.Sizes)
	if !slices.Contains(w.Headlines, size) || w.Quoted != nil && !slices.Contains(w.Quoted, name) {
		return c
	}
	c.Profiled = isFirst && size == slices.Max(w.Headlines) && slices.Contains(d.Profiled, name)
	return c
}

func (d *Definition[I]) newPool(w Workload[I], size int64, count int) pool[I] {
	inputs := sync.OnceValue(func() []I {
		rng := rand.New(rand.NewPCG(1, uint64(size)))
		inputs := make([]I, count)
		for i := range inputs {
			inputs[i] = w.Make(size, rng)
		}
		return inputs
	})
	return pool[I]{inputs, sync.OnceValue(func() []int { return solveAll(d.Oracle, inputs(), make([]int, count)) })}
}

func (d *Definition[I]) load(v Variant[I], role Role, shared pool[I]) (Job, error) {
	inputs := shared.inputs()
	for _, in := range inputs {
		if err := d.admit(v, in); err != nil {
			return Job{}, err
		}
	}
	job := Job{
		Start:  func() Task { return newTask(v, role, inputs) },
		Input:  func(i int) string { return Excerpt(inputs[i].String()) },
		Counts: func() Counts { return meanCounts(v.Count, inputs) },
	}
	if len(inputs) == 1 {
		job.RealSize = inputs[0].Size()
	}
	if role != Floor {
		job.Expected = shared.expected
	}
	return job, nil
}

func newTask[I Input](v Variant[I], role Role, inputs []I) Task {
	answers := make([]int, len(inputs))
	size := inputs[0].Size()
	if role == results.Setup {
		var query func(I) int
		build := func(I) int {
			query = nil // dropping the old graph keeps the heap as a first build finds it
			query = v.Prepare(size)
			return 0
		}
		return Task{
			Run:     func(from, to int) { timedPass(build, inputs[from:to], answers) },
			Answers: func() []int { return solveAll(query, inputs, answers) },
		}
	}
	solve := v.solver(size)
	return Task{
		Run:     func(from, to int) { timedPass(solve, inputs[from:to], answers[from:to]) },
		Answers: func() []int { return answers },
	}
}

// timedPass is solveAll under a name of its own, by which a profile tells timed work from the checking of answers.
func timedPass[I Input](solve func(I) int, inputs []I, answers []int) {
	for i, in := range inputs {
		answers[i] = solve(in)
	}
}

func solveAll[I Input](solve func(I) int, inputs []I, answers []int) []int {
	for i, in := range inputs {
		answers[i] = solve(in)
	}
	return answers
}

func meanCounts[I Input](count func(I) Counts, inputs []I) Counts {
	if count == nil {
		return nil
	}
	mean := Counts{}
	for _, in := range inputs {
		for name, amount := range count(in) {
			mean[name] += amount
		}
	}
	for name := range mean {
		mean[name] /= float64(len(inputs))
	}
	return mean
}
