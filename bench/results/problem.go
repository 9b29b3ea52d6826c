package results

// Problem is a job with rival variants and families of inputs: a built-in puzzle, or one that a user declared.
type Problem struct {
	// Function opens the names of its cases.
	Function       string `json:"function"`
	Package        string `json:"package,omitempty"`
	Title          string `json:"title"`
	Summary        string `json:"summary"`
	SizeKey        string `json:"size_key"`
	SizeLabel      string `json:"size_label"`
	SizeIsExponent bool   `json:"size_is_exponent"`
	Element        string `json:"element"`
	// Elements counts the elements by size, where that is not the size itself.
	Elements    map[int64]int64 `json:"elements,omitempty"`
	Baseline    string          `json:"baseline"`
	Workloads   []Workload      `json:"workloads"`
	Comparisons []Comparison    `json:"comparisons"`
	Variants    []Variant       `json:"variants"`
}

// Workload describes a family of inputs.
type Workload struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

// Comparison is a question and the variants that answer it.
type Comparison struct {
	Name     string   `json:"name"`
	Question string   `json:"question"`
	Variants []string `json:"variants"`
	Baseline string   `json:"baseline"`
	// First marks a question that a summary answers before all others.
	First bool `json:"first,omitempty"`
}

// Variant describes a benchmarked implementation.
type Variant struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Role    Role   `json:"role"`
	Idea    string `json:"idea"`
	Source  string `json:"source"`
	Support string `json:"support,omitempty"`
	// Improves names the variant that this one is a step up from.
	Improves string `json:"improves,omitempty"`
}

// Role says how a variant takes part in rankings.
type Role string

// The roles. Only Ranked variants compete with each other.
const (
	Ranked Role = "ranked" // does the whole job in every call
	Setup  Role = "build"  // the one-off part of a variant that prepares for many calls
	Query  Role = "query"  // the repeated part of such a variant
	Floor  Role = "floor"  // solves nothing; shows the least that a call can cost
)

// ProblemOf returns the problem that a cell is a case of, or nil.
func (r *Run) ProblemOf(cell *Cell) *Problem {
	for i := 0; r != nil && i < len(r.Problems); i++ {
		p := &r.Problems[i]
		if p.Function == cell.Place.Problem && (p.Package == "" || p.Package == cell.Config.Pkg) {
			return p
		}
	}
	return nil
}
