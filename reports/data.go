package reports

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"

	"puzzlebench/bench/naming"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/page"
	"puzzlebench/reports/words"
)

const summaryColumns = "file,pkg,name,procs,group,variant,size,unit,samples,median,low,high," +
	"ratio,ratio_low,ratio_high,verdict,build,same_within"

func writeSummary(w io.Writer, report *analysis.Report) error {
	rows, names := [][]string{strings.Split(summaryColumns, ",")}, naming.ShortNames(report.Files)
	for _, p := range report.Points() {
		name, base := names[slices.Index(report.Files, p.File)], &analysis.Point{}
		if baseline := p.Series.Group.BaselineOf(p.Series); baseline != nil {
			base = cmp.Or(baseline.At(p.Size), base)
		}
		rows = append(rows, summaryRows(name, p, base)...)
		if p.OneCore != nil {
			rows = append(rows, summaryRows(name, p.OneCore, base.OneCore)...)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// summaryRows has a row for each unit of a point.
func summaryRows(file string, p, base *analysis.Point) (rows [][]string) {
	g, size := p.Series.Group, ""
	if g.SizeKey != "" {
		size = page.CSVNumber(p.Size)
	}
	for _, samples := range p.Cell.Samples {
		e := p.Values[samples.Unit]
		r := analysis.Ratio{Estimate: analysis.Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}}
		if base.Has(samples.Unit) {
			r = analysis.RatioOf(p, base, g.Unit(samples.Unit))
		}
		sameWithin := ""
		switch {
		case !g.Ranks(p):
			r.Verdict = ""
		case r.Verdict == stats.Same:
			sameWithin = page.CSVNumber(g.Within)
		case r.Verdict.Differs() && g.Guessed: // neither is better, unless they are rivals
			r.Verdict = stats.Changed
		}
		row := []string{
			page.CSVText(file), page.CSVText(p.Cell.Config.Pkg), page.CSVText(p.Cell.Name), strconv.Itoa(p.Cell.Procs),
			page.CSVText(g.Name), page.CSVText(p.Series.Name), size, page.CSVText(samples.Unit), strconv.Itoa(e.N),
		}
		for _, number := range []float64{e.Value, e.Low, e.High, r.Value, r.Low, r.High} {
			row = append(row, page.CSVNumber(number))
		}
		rows = append(rows, append(row, string(r.Verdict), page.CSVText(p.Cell.Config.Build), sameWithin))
	}
	return rows
}

// findings is the content of findings.json.
type findings struct {
	Growth     []growthFinding    `json:"growth"`
	Crossovers []crossoverFinding `json:"crossovers"`
	Unfitted   []unfittedFinding  `json:"unfitted"`
	Leaders    []leaderFinding    `json:"leaders"`
	Cautions   []cautionFinding   `json:"cautions"`
}

type cautionFinding struct {
	results.Key
	Kind results.CautionKind `json:"kind"`
	Text string              `json:"text"`
}

type growthFinding struct {
	Group    string  `json:"group"`
	Variant  string  `json:"variant"`
	Exponent float64 `json:"exponent"`
	// Low and High are left out on too few samples for an interval.
	Low     *float64 `json:"low,omitempty"`
	High    *float64 `json:"high,omitempty"`
	From    float64  `json:"from"`
	To      float64  `json:"to"`
	Model   string   `json:"model"`
	Rivals  []string `json:"rivals,omitempty"`
	PoorFit bool     `json:"poor_fit,omitempty"`
}

type crossoverFinding struct {
	Group  string  `json:"group"`
	Before string  `json:"before"`
	After  string  `json:"after"`
	From   float64 `json:"from"`
	To     float64 `json:"to"`
}

// unfittedFinding is a curve with too few sizes for a growth finding.
type unfittedFinding struct {
	Group   string `json:"group"`
	Variant string `json:"variant"`
}

type leaderFinding struct {
	Group      string  `json:"group"`
	Comparison string  `json:"comparison,omitempty"`
	Size       float64 `json:"size,omitempty"`
	// Variants has the one that is ahead and any that are shown to be the same, and InDoubt those that may yet be.
	// Both are empty, as Lead is, where rivals are only a guess.
	Lead       analysis.LeadKind `json:"lead,omitempty"`
	Variants   []string          `json:"variants"`
	InDoubt    []string          `json:"in_doubt,omitempty"`
	NoiseFloor float64           `json:"noise_floor"`
	Sentences  []string          `json:"sentences"`
}

func writeFindings(w io.Writer, report *analysis.Report) error {
	all := findings{[]growthFinding{}, []crossoverFinding{}, []unfittedFinding{}, []leaderFinding{}, []cautionFinding{}}
	for _, file := range report.Files {
		for _, cell := range file.Cells {
			for _, caution := range analysis.CautionsOf(file, cell) {
				all.Cautions = append(all.Cautions,
					cautionFinding{results.KeyOf(cell), caution.Kind, cell.Name + " " + caution.Text})
			}
		}
	}
	round := func(value float64) float64 { return words.Round(math.Round(value*1e3)/1e3, 6) + 0 }
	for _, g := range report.Groups {
		for _, s := range g.Series {
			if fit, e := s.Growth, s.Growth.Exponent; fit.Fitted() {
				found := growthFinding{
					g.Name,
					s.Name,
					round(e.Value),
					nil,
					nil,
					fit.From,
					fit.To,
					fit.Model,
					fit.Rivals,
					fit.Model == "",
				}
				if e.Bounded() {
					found.Low, found.High = new(round(e.Low)), new(round(e.High))
				}
				all.Growth = append(all.Growth, found)
			} else if g.CountsWork() {
				all.Unfitted = append(all.Unfitted, unfittedFinding{g.Name, s.Name})
			}
		}
	}
	for _, q := range report.Questions {
		for _, c := range q.Crossovers {
			found := crossoverFinding{q.Group.Name, c.Before.Name, c.After.Name, c.From, c.To}
			if !slices.Contains(all.Crossovers, found) {
				all.Crossovers = append(all.Crossovers, found)
			}
		}
		leader := leaderFinding{
			Group: q.Group.Name, Comparison: q.Name, Size: q.Size(), Variants: []string{},
			NoiseFloor: q.Group.Noise.Floor, Sentences: append([]string{q.Answer()}, q.Findings()...),
		}
		if l := q.Lead(); l != nil && !q.Group.Guessed {
			leader.Lead, leader.Variants, leader.InDoubt = l.Kind, variantsOf(l.Same), variantsOf(l.Open)
		}
		all.Leaders = append(all.Leaders, leader)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(all)
}

func variantsOf(points []*analysis.Point) (names []string) {
	for _, p := range points {
		names = append(names, p.Series.Name)
	}
	return names
}
