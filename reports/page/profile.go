package page

import (
	"html/template"
	"io"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

// Profile is the page of one profile, or of a pair.
type Profile struct {
	analysis.Causes
	Figures []*figure.Figure
	Tables  []figure.Table
}

// listing is one function as the page shows it.
type listing struct {
	results.Function
	Heading string
	Rows    []listingRow
}

type listingRow struct {
	results.Line
	Cost    string
	Percent int
	Remarks []remark
}

type remark struct {
	Text    string
	Changed bool
}

// listings returns a side's functions that cost anything, hottest first.
func (p Profile) listings(side int) (all []listing) {
	const most = 12
	own := p.Causes[side]
	for _, f := range own.Functions {
		seconds, _ := f.Cost()
		l, shown := listing{
			Function: f,
			Heading:  results.ShortName(f.Name) + ": " + analysis.Seconds(seconds),
		}, f.Assembly != ""
		for _, line := range f.Lines {
			row := listingRow{Line: line}
			if figure.IsHot(own, line) {
				shown, row.Cost, row.Percent = true, analysis.Seconds(line.Seconds),
					int(100*line.Seconds/analysis.Total(own))
			}
			remarks := figure.Remarks(line)
			for i, text := range remarks {
				note := i - (len(remarks) - len(line.Notes)) // the notes come last
				changed := note >= 0 && p.IsChanged(side, f, line, line.Notes[note])
				if row.Cost != "" || changed || note >= 0 && line.Notes[note].Kind == results.NotInlined {
					shown, row.Remarks = shown || changed, append(row.Remarks, remark{text, changed})
				}
			}
			l.Rows = append(l.Rows, row)
		}
		if shown && len(all) < most {
			all = append(all, l)
		}
	}
	return all
}

// HTML writes the page, which needs no other file and no network.
func (p Profile) HTML(w io.Writer, links Links) error {
	page, err := template.New("profile").
		Funcs(functions(links)).
		Funcs(template.FuncMap{"listings": p.listings}).
		Parse(asset("parts.html") + asset("profile.html"))
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Profile
		First *results.Profile
	}{p, p.Causes[0]})
}
