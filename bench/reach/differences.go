package reach

import (
	"maps"
	"slices"
	"strings"
)

// testTables are where the main package of a test binary lists its functions. A benchmark is picked from them by name.
var testTables = []string{"main.tests", "main.benchmarks", "main.examples", "main.fuzzTargets"}

// changedSince returns the ids of the symbols that differ from an older program's, or that lead to data which does.
// A change does not pass from a function to its callers, since it has a trap of its own.
func (p *program) changedSince(old *program) map[string]bool {
	changed := map[string]bool{}
	var mark func(id string)
	mark = func(id string) {
		s := p.defined[id][0]
		if changed[id] || slices.Contains(testTables, s.name()) {
			return
		}
		changed[id] = true
		for _, user := range p.users[id] {
			if !s.isFunction() || p.jumpsInto(user, id) {
				mark(user)
			}
		}
	}
	for id, sums := range p.sums {
		if !maps.Equal(sums, old.sums[id]) {
			mark(id)
		}
	}
	return changed
}

// jumpsInto reports whether a symbol has an address within a function, past its trap, as assembly may.
func (p *program) jumpsInto(user, function string) bool {
	for r := range p.defined[user][0].relocations() {
		if r.hasAddend() && p.idOf(p.resolve(r.target())) == function {
			return true
		}
	}
	return false
}

func (s symbol) isInitTask() bool { return strings.HasSuffix(s.name(), "..inittask") }

// startUp lists the init functions: those of the standard library by name, and then the others as they run.
func (p *program) startUp() []string {
	// A package's task has its functions, and a note for each task that must run before it.
	tasks := map[string]symbol{}
	for id, definitions := range p.defined {
		if definitions[0].isInitTask() {
			tasks[id] = definitions[0]
		}
	}
	isReady := func(id string) bool {
		for r := range tasks[id].relocations() {
			if _, waits := tasks[p.idOf(p.resolve(r.target()))]; waits {
				return false
			}
		}
		return true
	}
	var standard, others []string
	// The linker always takes the first by name of those that are ready.
	for waiting := slices.Sorted(maps.Keys(tasks)); len(waiting) > 0; {
		next := max(slices.IndexFunc(waiting, isReady), 0)
		task := tasks[waiting[next]]
		for r := range task.relocations() {
			switch function := p.idOf(p.resolve(r.target())); {
			case r.size() == 0:
			case task.isStandard():
				standard = append(standard, function)
			default:
				others = append(others, function)
			}
		}
		delete(tasks, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return append(slices.Sorted(slices.Values(standard)), others...)
}
