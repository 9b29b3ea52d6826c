package publish

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/internal/benchtext"
	"puzzlebench/internal/record"
	"puzzlebench/internal/report/analysis"
	"puzzlebench/internal/report/chart"
	"puzzlebench/internal/report/figure"
	"puzzlebench/internal/report/page"
	"puzzlebench/internal/report/post"
)

// ErrClaimsFailed is the error of a [Write] whose run does not bear out its template.
var ErrClaimsFailed = errors.New("the run does not bear out the text")

// PostOptions say what [Write] reads and writes.
type PostOptions struct {
	Options
	Template string
	// Out ends in .md or .html.
	Out string
	// Charts is the folder for a Markdown post's charts; by default NAME-charts, beside Out.
	Charts string
	// Warn, if set, is told of doubts that do not stop the post.
	Warn func(warnings []string)
}

// Claim is one statement that a template made of a run.
type Claim struct {
	Line           int
	Holds          bool
	Text, Measured string
	// Inapplicable is set, with Holds, if the machine lacks a variant that the claim needs.
	Inapplicable bool
}

// Write fills in a template from a run. Unless every claim holds, it writes nothing and returns [ErrClaimsFailed].
func Write(run *record.File, options PostOptions) ([]Claim, error) {
	extension := strings.ToLower(filepath.Ext(options.Out))
	if !slices.Contains([]string{".md", ".markdown", ".html", ".htm"}, extension) {
		return nil, fmt.Errorf("--out %q must end in .md or .html", options.Out)
	}
	asHTML := strings.HasPrefix(extension, ".htm")
	text, err := readTemplate(options)
	if err != nil {
		return nil, err
	}
	report, err := analysis.Analyse([]*record.File{run}, options.Layout)
	if err != nil {
		return nil, err
	}
	charts := cmp.Or(options.Charts, strings.TrimSuffix(options.Out, filepath.Ext(options.Out))+"-charts")
	picture := embeddedPicture
	if !asHTML {
		link, err := relativePath(filepath.Dir(options.Out), charts)
		if err != nil {
			return nil, err
		}
		picture = page.Links{Dir: link, Format: options.formats()[0]}.Picture
	}
	out := newFolder("", options.Options, run)
	filled, err := post.Fill(post.Template{
		Name: options.Template, Text: text, Picture: picture,
		ReadFile: func(path string) ([]byte, error) {
			path = filepath.Join(filepath.Dir(options.Template), path)
			out.inputs = append(out.inputs, path)
			return os.ReadFile(path)
		},
	}, report)
	if err != nil {
		return nil, err
	}
	var claims []Claim
	for _, check := range filled.Checks {
		claims = append(claims, Claim{check.Line, check.Holds, check.Claim, check.Measured, check.Inapplicable})
	}
	if options.Warn != nil {
		options.Warn(filled.Warnings)
	}
	if slices.ContainsFunc(claims, func(c Claim) bool { return !c.Holds }) {
		return claims, ErrClaimsFailed
	}

	content := []byte(filled.Markdown)
	switch err = out.checkNotInput(options.Out); {
	case err != nil:
	case asHTML:
		content, err = page.Post(titleOf(filled.Markdown), content)
	default:
		err = out.write(nil, gallery{charts, filled.Figures})
	}
	if err != nil {
		return claims, err
	}
	return claims, out.put(options.Out, content)
}

func readTemplate(options PostOptions) (string, error) {
	if err := options.Validate(); err != nil {
		return "", err
	}
	template, err := os.Stat(options.Template)
	if err != nil {
		return "", err
	}
	if out, err := os.Stat(options.Out); err == nil && os.SameFile(template, out) {
		return "", fmt.Errorf("the post would replace its template, %s; choose another --out", options.Template)
	}
	raw, err := os.ReadFile(options.Template)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(benchtext.Decode(bytes.NewReader(raw)))
	if err == nil && bytes.IndexByte(text, 0) >= 0 {
		err = fmt.Errorf("%s is not text; save it as UTF-8", options.Template)
	}
	return strings.TrimPrefix(string(text), "\ufeff"), err
}

func relativePath(from, to string) (string, error) {
	from, fromErr := filepath.Abs(from)
	to, toErr := filepath.Abs(to)
	relative, err := filepath.Rel(from, to)
	return filepath.ToSlash(relative), errors.Join(fromErr, toErr, err)
}

func embeddedPicture(f *figure.Figure) string {
	address := func(theme *chart.Theme) string {
		return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(f.Chart().SVG(theme))
	}
	return page.Picture(address(chart.Light), address(chart.Dark), f.Chart().Description)
}

func titleOf(markdown string) string {
	for line := range strings.Lines(markdown) {
		if title, found := strings.CutPrefix(line, "# "); found {
			return strings.TrimSpace(strings.NewReplacer("`", "", `\`, "").Replace(title))
		}
	}
	return "Post"
}
