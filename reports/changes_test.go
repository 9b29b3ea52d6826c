package reports

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/gate"
)

func twoBuilds() *results.File {
	builds := []results.Build{{Name: "main", Commit: "abc"}, {Name: results.TreeBuild}}
	return &results.File{Run: &results.Run{Format: 4, Builds: builds}}
}

// sampled gives a cell some rounds of a time that varies, and of the throughput that goes with it.
func sampled(rng *rand.Rand, cell *results.Cell, rounds int, level, spread float64) *results.Cell {
	for round := range rounds {
		time := 1e-6 * level * (1 + spread*rng.Float64())
		cell.Ensure(results.TimeUnit).Add(time, round+1, 0)
		cell.Ensure("B/s").Add(64/time, round+1, 0)
	}
	return cell
}

// anyCell is one side of a case, measured or ended in any way that a run can, or nil if that side lacks it.
func anyCell(rng *rand.Rand, name, build string) *results.Cell {
	cell := &results.Cell{Name: name, Procs: 2, Config: results.Config{Build: build}}
	outcomes := []results.Outcome{
		{},
		results.Skip("its own choice", ""),
		results.Skip(results.OverBudget, ""),
		results.SlowerThan(2),
		results.Skip(
			results.BeyondLimit,
			"",
		),
		results.Skip(results.Unavailable, ""),
		results.Skip(results.NotInBuild, ""),
		{Kind: results.Untouched},
		{Kind: results.Failed},
		{Kind: results.TimedOut},
		{Kind: results.OutOfMemory},
	}
	switch rng.IntN(10) {
	case 0:
		return nil
	case 1:
		cell.Ensure(build+"/op").Add(1, 1, 0)
	case 2, 3, 4:
		cell.Outcome = outcomes[rng.IntN(len(outcomes))]
		sampled(rng, cell, 3*rng.IntN(2), 1, 0.1)
	case 5, 6:
		cell.OneCore = sampled(rng, &results.Cell{Name: name, Procs: 1}, 12, 1+rng.Float64()/4, 0.01)
		fallthrough
	default:
		sampled(rng, cell, 1+rng.IntN(16), 1+rng.Float64()/4, rng.Float64())
	}
	return cell
}

func TestNoCaseVanishes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		file, names := twoBuilds(), map[string]bool{}
		for i := range 1 + rng.IntN(8) {
			for _, build := range file.Run.Builds {
				if cell := anyCell(rng, fmt.Sprint("Case", i), build.Name); cell != nil {
					file.Cells, names[cell.Name] = append(file.Cells, cell), true
				}
			}
		}
		report := &analysis.Report{Files: []*results.File{file}, Changes: analysis.CompareBuilds(file)}
		checkTally(t, changesText(report), len(names))
		markdown := string(changesMarkdown(report.Changes, nil, file.Run, nil))
		rows, _ := csv.NewReader(strings.NewReader(string(changesCSV(report.Changes)))).ReadAll()
		for name := range names {
			hasRow := slices.ContainsFunc(rows, func(row []string) bool { return row[1] == name })
			if !hasRow || !strings.Contains(markdown, "\n| "+name+" ") {
				t.Fatalf("%s is missing from %q or from\n%s", name, rows, markdown)
			}
		}
		for _, row := range rows[1:] {
			if verdict, reason := row[11], row[12]; reason == "" && !slices.Contains(answers, verdict) {
				t.Fatalf("no reason: %q", row)
			}
		}
		ruling := gate.Gate{Limits: map[string]float64{results.TimeUnit: 10}, Strict: true}.Judge(report.Changes...)
		for _, absent := range report.Changes[0].NotCompared() {
			if ruling.Status == gate.Passed && absent.Gap != analysis.Added && absent.Gap != analysis.NotApplicable {
				t.Fatalf("passed, with %+v", absent)
			}
		}
	}
}

var (
	answers   = []string{"better", "worse", "same"}
	tally     = regexp.MustCompile(`Of (\d+) cases?(:[^.]*)\.`)
	tallyPart = regexp.MustCompile(`[:,]\s+(\d+)`)
)

func checkTally(t *testing.T, text string, cases int) {
	t.Helper()
	match, sum := tally.FindStringSubmatch(text), 0
	for _, part := range tallyPart.FindAllStringSubmatch(match[2], -1) {
		n, _ := strconv.Atoi(part[1])
		sum += n
	}
	if match[1] != strconv.Itoa(cases) || sum != cases {
		t.Fatalf("of %d cases it says\n%s", cases, text)
	}
}

func TestARowHasOneNewWhichAgreesWithItsChange(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		file := twoBuilds()
		for _, build := range file.Run.Builds {
			cell := &results.Cell{Name: "A", Config: results.Config{Build: build.Name}}
			file.Cells = append(file.Cells, sampled(rng, cell, 9, 1, 1))
		}
		c := analysis.CompareBuilds(file)[0]
		change := c.Time().Changes[0]
		if (change.New.Value > change.Old.Value) != (change.Ratio.Value > 1) {
			t.Fatalf("got %+v", change)
		}
		_, now := figure.OldAndNew(change)
		tables, copied := figure.ChangeTables(c), figure.Verdicts(c)
		if len(tables) != 1 || len(copied.Rows) != 2 {
			t.Fatalf("throughput repeats the time: %v", tables)
		}
		for _, shown := range []any{tables, copied, figure.LargestChanges(c)} {
			if !strings.Contains(fmt.Sprint(shown), now) {
				t.Fatalf("%v lacks %s", shown, now)
			}
		}
	}
}

func TestChangesSayWhatWasReachedAndOnWhichCores(t *testing.T) {
	rng, file := rand.New(rand.NewPCG(1, 2)), twoBuilds()
	file.Warnings, file.Run.Builds[0].Tip = []string{"the machine was busy"}, "def"
	file.Run.Builds[1].Reach = results.Reach{
		Touched:   []results.Touch{{Name: "Parse", Procs: 2, Enters: []string{"p.scan", "p.skip"}}},
		Unentered: []string{"p.Dump"},
	}
	for i, build := range file.Run.Builds {
		config := results.Config{Build: build.Name}
		parse := sampled(rng, &results.Cell{Name: "Parse", Procs: 2, Config: config}, 12, 1, 0.5)
		parse.OneCore = sampled(rng, &results.Cell{Name: "Parse", Procs: 1}, 12, 1+0.05*float64(i), 0)
		other := &results.Cell{
			Name:    "Other",
			Procs:   2,
			Config:  config,
			Outcome: results.Outcome{Kind: results.Untouched},
		}
		file.Cells = append(file.Cells, parse, other)
	}
	report := &analysis.Report{Files: []*results.File{file}, Changes: analysis.CompareBuilds(file)}
	both := []string{
		"Of 2 cases: 1 changed (1 on one core), 0 the same within 3%, 0 unresolved, 1 untouched.",
		"Parse: enters the changed p.scan and p.skip.", "No benchmark enters p.Dump", "merge base", "Parse (one core)",
	}
	for text, wanted := range map[string][]string{
		changesText(report): append(both, "; with all cores, -"),
		string(changesMarkdown(report.Changes, nil, file.Run, nil)): append(both,
			"is slower on one core in 1 of 2 cases", "Caution: the machine was busy", "| untouched |"),
		string(changesCSV(report.Changes)): {",Parse,1,sec/op,", ",worse,\n", ",Other,2,sec/op,main,tree,,,,,,same,untouched\n"},
	} {
		for _, want := range wanted {
			if !strings.Contains(text, want) {
				t.Errorf("%q is not in\n%s", want, text)
			}
		}
	}
}
