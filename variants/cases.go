package variants

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
)

// Case is one variant on one workload at one size.
type Case struct {
	Function string // the benchmark function without its prefix, such as "Convert"
	Workload string
	Variant  string
	SizeKey  string
	Size     int64
	Quick    bool // part of a preview run
	// Essential cases stay in a run whatever they cost.
	Essential bool
	// Headline cases are those of a headline workload at a headline size.
	Headline bool
	// Inputs is the size of the pool, which one pass covers once.
	Inputs int
	// Load makes the inputs, or says why the variant cannot take them.
	Load func() (Job, error)
}

// Name returns the case's name, such as "Convert/workload=exact/variant=bfs-ring/y=10".
func (c Case) Name() string {
	return c.Function + "/workload=" + c.Workload + "/variant=" + c.Variant + "/" + c.SizeKey + "=" + fmt.Sprint(c.Size)
}

// Job is a case with its inputs made.
type Job struct {
	// RealSize is the size of the inputs, which a workload may choose below the nominal one.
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
	Pass    func()       // covers the pool once
	One     func()       // handles the pool's first input only
	Answers func() []int // from the latest Pass
}

// pool is the inputs and right answers that all variants share at one workload and size.
type pool[I Input] struct {
	inputs   func() []I
	expected func() []int
}

// Function implements [Puzzle].
func (d *Definition[I]) Function() string { return strings.ToUpper(d.Name[:1]) + d.Name[1:] }

// Cases implements [Puzzle].
func (d *Definition[I]) Cases() []Case {
	var cases []Case
	function := d.Function()
	for _, w := range d.Workloads {
		for _, size := range d.Sizes {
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
						Function: function, Workload: w.Name, Variant: timed.Name, SizeKey: d.SizeKey, Size: size,
						Quick:     slices.Contains(d.QuickSizes, size),
						Essential: v.Essential && size == slices.Max(d.Sizes), Inputs: count,
						Headline: w.Headline && slices.Contains(d.HeadlineSizes, size),
						Load:     func() (Job, error) { return d.load(*v, timed.Role, shared) },
					}
					if timed.Role == Build {
						c.Inputs = 1
					}
					cases = append(cases, c)
				}
			}
		}
	}
	return cases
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
		RealSize: inputs[0].Size(),
		Start:    func() Task { return newTask(v, role, inputs) },
		Input:    func(i int) string { return Excerpt(inputs[i].String()) },
		Counts:   func() Counts { return meanCounts(v.Count, inputs) },
	}
	if role != Floor {
		job.Expected = shared.expected
	}
	return job, nil
}

func newTask[I Input](v Variant[I], role Role, inputs []I) Task {
	answers := make([]int, len(inputs))
	size := inputs[0].Size()
	if role == Build {
		var query func(I) int
		build := func() {
			query = nil // dropping the old graph keeps the heap as a first build finds it
			query = v.Prepare(size)
		}
		pass := func() { timedPass(func(I) int { build(); return 0 }, inputs[:1], answers) }
		return Task{Pass: pass, One: build, Answers: func() []int { return solveAll(query, inputs, answers) }}
	}
	solve := v.solver(size)
	return Task{
		Pass:    func() { timedPass(solve, inputs, answers) },
		One:     func() { answers[0] = solve(inputs[0]) },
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
