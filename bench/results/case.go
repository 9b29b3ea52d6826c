package results

import (
	"fmt"
	"time"
)

// Key tells a case from every other, from the plan to the page.
type Key struct {
	// Build is empty in a run of one build.
	Build   string `json:"build,omitempty"`
	Package string `json:"package,omitempty"`
	Name    string `json:"name"` // without the Benchmark prefix or the -N suffix
	Procs   int    `json:"procs,omitempty"`
}

// KeyOf returns a cell's key.
func KeyOf(c *Cell) Key { return Key{c.Config.Build, c.Config.Pkg, c.Name, c.Procs} }

// Place is where a case stands in a [Problem].
type Place struct {
	// Problem is that problem's Function.
	Problem  string `json:"problem"`
	Workload string `json:"workload"`
	// Setting is the values of the workload's further parameters.
	Setting Setting `json:"setting,omitempty"`
	Variant string  `json:"variant"`
	// Size is also set for an ordinary benchmark that is about to be measured, if its name has one.
	Size float64 `json:"size"`
}

// Case is one benchmark, from the list of what to measure to the page. A run stores only its key and its place.
type Case struct {
	Key
	Place

	// Cases of one Group are compared, and so measured side by side. A Series is one variant across sizes.
	Group, Series string `json:"-"`
	// Quick cases are part of a preview, those to Keep are measured however slow they are,
	// and a full run stores a profile of the Profiled ones.
	Quick, Keep, Profiled bool `json:"-"`
	// Inputs is the size of its pool, which every sample covers; 0 means that it has none.
	Inputs int `json:"-"`
	// Seen is how long it took when it was found or checked, if it was run then.
	Seen time.Duration `json:"-"`
	// Outcome is set if it is already known not to be measurable.
	Outcome Outcome `json:"-"`
	// Cautions are the doubts that are known before it is measured.
	Cautions []Caution `json:"-"`
	// Prepare, if set, is called once for each draw of inputs, before a process takes them. The pilot's draw is 0.
	Prepare func(draw int) Preparation `json:"-"`
}

// Preparation is what a case's owner works out only for cases that may run.
type Preparation struct {
	// Outcome, if set, ends the case.
	Outcome Outcome
	// Env is added to its processes' environment.
	Env []string
	// Facts are recorded if the case is measured. Only the pilot asks for them.
	Facts func() map[string]float64
}

// Case returns the problem's case of a variant on a workload at a size.
func (p *Problem) Case(workload, variant string, size int64) Case {
	return p.CaseAt(Place{Workload: workload, Variant: variant, Size: float64(size)})
}

// CaseAt returns the problem's case at a place.
func (p *Problem) CaseAt(place Place) Case {
	place.Problem = p.Function
	family := JoinNonEmpty("/", p.Function, "workload="+place.Workload, string(place.Setting))
	sized := fmt.Sprint("/", p.SizeKey, "=", int64(place.Size))
	return Case{
		Key:    Key{Name: family + "/variant=" + place.Variant + sized},
		Place:  place,
		Group:  family + sized,
		Series: family + "/variant=" + place.Variant,
	}
}

// InPreview reports whether a preview keeps the i-th of n sizes: every second one of many, counted from the largest.
func InPreview(i, n int) bool {
	const few = 4
	return n <= few || (n-1-i)%2 == 0
}
