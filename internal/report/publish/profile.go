package publish

import (
	"errors"
	"strings"

	"github.com/google/pprof/profile"

	"puzzlebench/internal/record"
	"puzzlebench/internal/report/analysis"
	"puzzlebench/internal/report/figure"
)

// Profiles are the profiles of one case, in pprof's format.
type Profiles struct {
	Case             string
	Config           record.Config
	CPU, Allocations []byte
}

// Profile writes cpu.pprof, allocs.pprof and a chart of where the time goes into dir,
// and returns tables of the kinds of work and the top functions.
func Profile(p Profiles, dir string, options Options) (string, error) {
	cpu, err := profile.ParseData(p.CPU)
	if err != nil {
		return "", err
	}
	allocations, err := profile.ParseData(p.Allocations)
	if err != nil {
		return "", err
	}
	kinds := analysis.ByKind(cpu, "samples")
	if len(kinds) == 0 {
		return "", errors.New("the profile holds no samples; raise --duration")
	}
	samples := 0
	for _, sample := range cpu.Sample {
		samples += int(sample.Value[0])
	}
	drawn := figure.Single("profile", figure.Profile(kinds, p.Case, samples, analysis.Machine(p.Config)))
	tables := []string{
		shareTable("CPU time", "Kind of work", kinds),
		shareTable("CPU time", "Function", analysis.ByFunction(cpu, "samples")),
		shareTable("Allocated", "Function", analysis.ByFunction(allocations, "alloc_space")),
	}
	files := map[string][]byte{"cpu.pprof": p.CPU, "allocs.pprof": p.Allocations}
	return strings.Join(tables, "\n"), newFolder(dir, options).write(files, gallery{"", []*figure.Figure{drawn}})
}

func shareTable(measure, subject string, shares []analysis.Share) string {
	const top = 10
	if len(shares) == 0 {
		return measure + ": nothing\n"
	}
	table := figure.Table{Rows: [][]string{{measure, subject}}}
	for _, share := range shares[:min(len(shares), top)] {
		table.Rows = append(table.Rows, []string{figure.ShareText(share.Fraction), share.Name})
	}
	return terminalTable(table)
}
