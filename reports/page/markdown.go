package page

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/reports/chart"
	"puzzlebench/reports/figure"
)

var (
	markup = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "|", `\|`, "~", `\~`, "$", `\$`, "#", `\#`, // marks
		"<", "&lt;", ">", "&gt;", "&", "&amp;", // HTML
		"](", `\]\(`, "][", `\]\[`, "://", `\://`, "www.", `www\.`, "@ ", "@ ", "@", `\@`, // links
		"\n", " ", "\r", " ",
	)
	// blockStart is what would open a list, a rule, a task box or a link definition at the start of a line.
	blockStart = regexp.MustCompile(`^(\d*)([-+=\[]|[.)](?:\s|$))`)
)

// Escape makes text safe anywhere in Markdown, a table cell included.
func Escape(text string) string {
	return blockStart.ReplaceAllString(markup.Replace(text), `$1\$2`)
}

// Code returns a fenced block that its content cannot close.
func Code(language, content string) string {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += "`"
	}
	return fence + language + "\n" + content + "\n" + fence
}

// MarkdownTable writes a table without its caption.
func MarkdownTable(t figure.Table) string {
	var lines []string
	for i, row := range t.Rows {
		line := "|"
		for _, cell := range row {
			line += " " + markup.Replace(cell) + " |"
		}
		lines = append(lines, line)
		if i == 0 {
			lines = append(lines, "|---|"+strings.Repeat("--:|", len(row)-1))
		}
	}
	return strings.Join(lines, "\n")
}

// Links says where a page finds its charts.
type Links struct {
	Dir    string // relative to the page, with forward slashes
	Format string
	// Prefix, if set, stands before each file's name in place of Dir.
	Prefix string
	// Plain writes Markdown's own image, in one theme, for a site that leaves raw HTML out.
	Plain bool
}

func (l Links) address(f *figure.Figure, theme *chart.Theme) string {
	if name := f.File(theme, l.Format); l.Prefix == "" {
		return (&url.URL{Path: path.Join(l.Dir, name)}).String()
	} else if strings.HasSuffix(l.Prefix, "/") {
		return l.Prefix + name
	}
	return l.Prefix + "/" + f.File(theme, l.Format)
}

// Picture returns the Markdown that shows a figure in the reader's theme.
func (l Links) Picture(f *figure.Figure) string {
	light, description := l.address(f, chart.Light), f.Chart().Description
	switch {
	case l.Plain:
		text := strings.NewReplacer("[", `\[`, "]", `\]`).
			Replace(markup.Replace(strings.NewReplacer("](", "] (", "][", "] [").Replace(description)))
		link := fmt.Sprintf("[%s](%s)", text, strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(light))
		if l.Format == "pdf" {
			return link
		}
		return "!" + link
	case l.Format == "pdf":
		return fmt.Sprintf(`<p><a href="%s">%s</a></p>`, html.EscapeString(light), html.EscapeString(description))
	default:
		return picture(light, description, source{darkScreen, l.address(f, chart.Dark)})
	}
}

// EmbeddedPicture shows a figure with no other file, in the reader's theme and laid out for their screen.
func EmbeddedPicture(f *figure.Figure) string {
	const phone = "(max-width: 600px)"
	address := func(svg []byte) string { return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg) }
	c, light, dark := f.Chart(), cmp.Or(f.Only, chart.Light), cmp.Or(f.Only, chart.Dark)
	return picture(
		address(c.SVG(light)),
		c.Description,
		source{
			phone + " and " + darkScreen,
			address(c.NarrowSVG(dark)),
		},
		source{phone, address(c.NarrowSVG(light))},
		source{darkScreen, address(c.SVG(dark))},
	)
}

const darkScreen = "(prefers-color-scheme: dark)"

type source struct{ media, address string }

func picture(address, description string, sources ...source) string {
	text := "<picture>\n"
	for _, s := range sources {
		text += fmt.Sprintf("<source media=\"%s\" srcset=\"%s\">\n", s.media, html.EscapeString(s.address))
	}
	return text + fmt.Sprintf("<img src=\"%s\" width=\"760\" alt=\"%s\">\n</picture>",
		html.EscapeString(address), html.EscapeString(strings.Join(strings.Fields(description), " ")))
}

// Markdown builds a page block by block.
type Markdown struct {
	strings.Builder
	// noted are the notes that the section's figures have had so far.
	noted []string
}

// Block adds Markdown as it is.
func (m *Markdown) Block(markdown string) {
	if markdown == "" {
		return
	}
	if m.Len() > 0 {
		m.WriteString("\n")
	}
	m.WriteString(markdown + "\n")
}

// List adds plain sentences as a list, under a heading if there are any.
func (m *Markdown) List(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+Escape(item))
	}
	m.Block(heading)
	m.Block(strings.Join(lines, "\n"))
}

// Table adds a table under its caption.
func (m *Markdown) Table(t figure.Table) {
	if t.Caption != "" {
		m.Block(Escape(t.Caption) + ":")
	}
	m.Block(MarkdownTable(t))
}

// Markdown writes the report with its findings first.
func (d *Document) Markdown(links Links) []byte {
	var m Markdown
	m.Block("# " + Escape(d.Title))
	m.Block(Escape(d.Machine) + ".")
	for _, part := range d.Parts {
		for _, s := range part.Sections {
			m.opening(part, s, links)
		}
	}
	m.Block("## Findings")
	for _, part := range d.Parts {
		var answers []string
		for _, verdict := range part.Verdicts {
			answers = append(answers, "- **"+Escape(verdict.Text)+"**")
			for _, line := range verdict.Lines {
				answers = append(answers, "  - "+Escape(line))
			}
		}
		for _, s := range part.Sections {
			if s.Featured && s.Opening == nil {
				answers = append(answers, "- **"+Escape(s.Heading)+"** "+Escape(s.Answer))
			}
		}
		if len(d.Parts) > 1 {
			m.Block(Escape(part.Title) + ":")
		}
		m.Block(strings.Join(answers, "\n"))
	}
	for _, f := range d.Overviews {
		m.figure(f, links)
	}
	m.List("## How to read this", d.Notes)
	m.List("## Warnings", d.Warnings)
	for _, part := range d.Parts {
		m.Block("## " + Escape(part.Title))
		m.Block(Escape(part.Summary))
		for _, s := range part.Sections {
			if !slices.ContainsFunc(d.Overviews, func(f *figure.Figure) bool { return f.Name == s.ID }) {
				m.section(s, links)
			}
		}
	}
	m.Block("## Repeating the run")
	m.Block(Code("sh", strings.Join(d.Repeat, "\n")))
	return []byte(m.String())
}

// figure adds a picture, and under it those of its notes that are new to the section.
func (m *Markdown) figure(f *figure.Figure, links Links) {
	m.Block(links.Picture(f))
	notes := slices.DeleteFunc(slices.Clone(f.Chart().Notes),
		func(n string) bool { return slices.Contains(m.noted, n) })
	m.Block(Escape(strings.Join(notes, " ")))
	m.noted = append(m.noted, notes...)
}

// opening answers a question that comes before all others.
func (m *Markdown) opening(part *Part, s Section, links Links) {
	if s.Opening == nil {
		return
	}
	m.Block("## " + Escape(s.Entry))
	m.Block(Escape(part.Title+". "+s.Subject) + " **" + Escape(s.Answer) + "**")
	for _, f := range s.Opening {
		m.figure(f, links)
	}
}

func (m *Markdown) section(s Section, links Links) {
	const openFigures = 2
	m.noted = nil
	m.Block("### " + Escape(s.Heading))
	m.Block(strings.TrimSpace(Escape(s.Subject) + " **" + Escape(s.Answer) + "**"))
	m.List("", s.Findings)
	open := min(len(s.Figures), openFigures)
	for _, f := range s.Figures[:open] {
		m.figure(f, links)
	}
	for _, t := range s.Tables {
		m.Table(t)
	}
	if len(s.Figures) == open && len(s.MoreTables)+len(s.Growth)+len(s.Diffs) == 0 {
		return
	}
	m.Block("<details>\n<summary>More figures</summary>")
	m.List("Growth:", s.Growth)
	for _, diff := range s.Diffs {
		m.Block(Escape(diff.Heading))
		m.Block(Fenced(diff.Blocks))
	}
	for _, t := range s.MoreTables {
		m.Table(t)
	}
	for _, f := range s.Figures[open:] {
		m.figure(f, links)
	}
	m.Block("</details>")
}
