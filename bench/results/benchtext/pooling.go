package benchtext

import (
	"fmt"
	"maps"
	"slices"

	"puzzlebench/bench/results"
)

// endPackage gives the results that had no pkg line the package whose last line has come.
func (r *reader) endPackage(s *stream, name string) {
	for _, config := range slices.Collect(maps.Keys(r.cells)) {
		if config.Pkg != "" || name == "" {
			continue
		}
		cells := r.cells[config]
		delete(r.cells, config)
		if config.Pkg = name; r.cells[config] == nil {
			r.cells[config] = map[string]*results.Cell{}
		}
		for printed, cell := range cells {
			known := r.cells[config][printed]
			if known == nil {
				r.cells[config][printed] = cell
			}
			if cell == nil {
				continue
			}
			for i := 0; known != nil && i < len(cell.Samples); i++ {
				pooled := known.Ensure(cell.Samples[i].Unit)
				pooled.Values, cell.Samples[i].Values = append(pooled.Values, cell.Samples[i].Values...), nil
			}
			cell.Config = config
		}
	}
	s.config.set("pkg", "")
	s.cells, s.lastPackage = nil, name
}

// doubt adds the cautions that saved times give away. A run has recorded its own.
func (r *reader) doubt() {
	const cycle, mostIterations, farApart = 0.2e-9, 1e9, 4 // a cycle at 5 GHz
	for _, cell := range r.file.Cells {
		times := cell.Unit(results.TimeUnit)
		if r.log.active || times == nil || len(times.Values) == 0 {
			continue
		}
		longest := slices.Max(times.Values)
		if longest < cycle/10 && (longest > 0 || cell.Iterations >= mostIterations) {
			cell.Cautions = append(cell.Cautions, results.Caution{
				Kind: results.IgnoresN,
				Text: "takes far less than one clock cycle, so it cannot have done its work b.N times; " +
					"loop with b.Loop or b.N",
			})
			continue
		}
		if 0 < longest && slices.Min(times.Values) < cycle && longest < 2*cycle {
			cell.Cautions = append(cell.Cautions, results.Caution{
				Kind: results.EmptyLoop,
				Text: "takes less than one clock cycle, " +
					"so unless it runs in parallel the compiler has removed its work; " +
					"loop with b.Loop",
			})
		}
		// Two tables with the same names leave a step. One odd sample among several is only an outlier.
		for values, i := times.Values, 1; i < len(values); i++ {
			if max(values[i]/values[i-1], values[i-1]/values[i]) < farApart ||
				min(i, len(values)-i) == 1 && len(values) > 3 {
				continue
			}
			before, after := values[:i], values[i:]
			if gap := max(slices.Min(after)/slices.Max(before), slices.Min(before)/slices.Max(after)); gap >= farApart {
				cell.Cautions = append(cell.Cautions, results.Caution{Kind: results.Mixed, Text: fmt.Sprintf(
					"has earlier and later samples that are %.0f times apart, so they are not one case, "+
						"and it is not ranked; "+
						"put a line such as \"input: small\" above each table",
					gap,
				)})
				break
			}
		}
	}
}
