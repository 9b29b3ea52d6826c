package results

import "slices"

import "strings"

// RetainedUnit is the fact of a [Setup] case that gives the live heap which its result keeps.
const RetainedUnit = "retained-B"

// The cautions about a problem's answers. A case that has one is shown, but leads nothing.
const (
	// NotCompared is that of a case whose answers nothing could be held against.
	NotCompared CautionKind = "answers-unchecked"
	// Remembers is that of a case whose time is not that of a new input, since it keeps what earlier calls worked out.
	Remembers CautionKind = "remembers"
	// FewInputs is that of a case whose inputs are too few to keep a branch predictor from learning them.
	FewInputs CautionKind = "few-inputs"
)

// MayLead reports whether a cell's time may be called the best of its rivals'.
func MayLead(c *Cell) bool {
	return !slices.ContainsFunc([]CautionKind{NotCompared, Remembers, FewInputs, FirstCall},
		func(kind CautionKind) bool { return HasCaution(c, kind) })
}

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
	// Parameters are those that it sweeps beside the size.
	Parameters []Parameter `json:"parameters,omitempty"`
}

// Parameter is a further parameter of a workload. Its values are spelled as in the names of cases, such as 10000.
type Parameter struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// Setting is a value for each further parameter of a workload, as it stands in a name: "k=100", or "k=100/load=0.5".
type Setting string

// Pair is one parameter of a [Setting].
type Pair struct{ Key, Value string }

// Pairs returns the parameters in their order.
func (s Setting) Pairs() (pairs []Pair) {
	for part := range strings.SplitSeq(string(s), "/") {
		if key, value, found := strings.Cut(part, "="); found {
			pairs = append(pairs, Pair{key, value})
		}
	}
	return pairs
}

// Settings returns every combination of a workload's parameters. That is one empty setting if it has none.
func (w Workload) Settings() []Setting {
	settings := []Setting{""}
	for _, parameter := range w.Parameters {
		var longer []Setting
		for _, start := range settings {
			for _, value := range parameter.Values {
				longer = append(longer, Setting(JoinNonEmpty("/", string(start), parameter.Key+"="+value)))
			}
		}
		settings = longer
	}
	return settings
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
	// ChangesInput is set if it was seen to write to its arguments.
	ChangesInput bool `json:"changes_input,omitempty"`
}

// The two halves of a variant with a builder have its name, and one of these after it.
const (
	SetupSuffix = "-build"
	QuerySuffix = "-query"
)

// Role says how a variant takes part in rankings.
type Role string

// The roles. Only Ranked variants compete with each other.
const (
	Ranked Role = "ranked" // does the whole job in every call
	Setup  Role = "build"  // the one-off part of a variant that prepares for many calls
	Query  Role = "query"  // the repeated part of such a variant
	Floor  Role = "floor"  // solves nothing; shows the least that a call can cost
)

// WholeName is a variant's name without the suffix of either half.
func WholeName(name string) string {
	if whole, isQuery := strings.CutSuffix(name, QuerySuffix); isQuery {
		return whole
	}
	return strings.TrimSuffix(name, SetupSuffix)
}

// RanksQueries reports whether a problem is about its builders, so that builds and queries each get a ranking.
// One builder among several variants that do the whole job is only set beside those.
func (p *Problem) RanksQueries() bool {
	roles := map[Role]int{}
	for _, v := range p.Variants {
		roles[v.Role]++
	}
	return roles[Query] > 1 || roles[Query] == 1 && roles[Ranked] < 2
}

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
