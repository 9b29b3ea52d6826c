package problem

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyWhatAVariantUsesIsPublished(t *testing.T) {
	d := mustRead(t, `
import (
	"container/heap"
	"slices"
	"strings"
)

// SECRET is in this comment.
const (
	// size is used.
	size = 64
	dsn  = "SECRET"
	width, password = 8, "SECRET"
)

const (
	SECRETmode mode = iota
	fast
)

type (
	mode int
	pool struct{ conns int }
	SECRETtype int
	ints []int
	stepper interface{ step() }
)

var key, table = "SECRET", []int{1}

func (p *pool) String() string { return key }
func (p *pool) step()          {}
func (p pool) count() int      { return p.conns }
func (SECRETtype) step()       {}
func (SECRETtype) Len() int    { return 0 }
func (h ints) Len() int        { return len(h) }
func (h ints) SECRETmethod()   {}
func init()                    { _ = "SECRET" }

//puzzlebench:variant
func A(v []int) int {
	var b strings.Builder
	var s stepper = &pool{}
	s.step()
	heap.Init(ints(v))
	dsn := b.String()
	return len(dsn) + size + width + int(fast) + table[0] + slices.Clone([]pool{})[0].count()
}

//puzzlebench:workload
func W(size int, rng *rand.Rand) []int { return nil }`)
	support := d.Describe().Variants[0].Support
	if strings.Contains(support, "SECRET") || strings.Contains(support, "String()") {
		t.Errorf("too much is published:\n%s", support)
	}
	for _, want := range []string{
		"// size is used.\nconst size = 64", "const width = 8", "const fast mode = 1", "type mode int",
		"var table = []int{1}", "func (p *pool) step()", "func (p pool) count()", "func (h ints) Len()",
	} {
		if !strings.Contains(support, want) {
			t.Errorf("%q is missing from:\n%s", want, support)
		}
	}
	if got := fmt.Sprint(d.stateOf(d.Variants[0])); got != "[table]" {
		t.Errorf("its package variables are %s", got)
	}
}

func TestAWorkloadChangesWithWhatItCalls(t *testing.T) {
	const workload = "//puzzlebench:variant\nfunc A(int) int\n//puzzlebench:workload\nfunc W(int, " +
		"R) int { return f() }\n"
	before := mustRead(t, workload+"func f() int { return 1 }")
	if got := before.ChangedWorkloads(mustRead(t, workload+"// f is one.\nfunc f() int { return 1 }")); got != nil {
		t.Errorf("a comment changes %v", got)
	}
	if got := before.ChangedWorkloads(mustRead(t, workload+"func f() int { return 2 }")); len(got) != 1 {
		t.Errorf("a helper changes %v", got)
	}
}
