package reports

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/owned"
	"puzzlebench/reports/page"
	"puzzlebench/reports/post"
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
	// PlainImages writes Markdown's own images, and URLPrefix, if set, is where the site serves the charts.
	PlainImages bool
	URLPrefix   string
	// Warn, if set, is told of doubts that do not stop the post.
	Warn func(warnings []string)
}

// Write fills in a template from a run. Unless every claim holds, it writes nothing and returns [ErrClaimsFailed].
func Write(run *results.File, options PostOptions) ([]post.Check, error) {
	extension := strings.ToLower(filepath.Ext(options.Out))
	if !slices.Contains([]string{".md", ".markdown", ".html", ".htm"}, extension) {
		return nil, fmt.Errorf("--out %q must end in .md or .html", options.Out)
	}
	asHTML := strings.HasPrefix(extension, ".htm")
	text, err := readTemplate(options)
	if err != nil {
		return nil, err
	}
	report, err := analysis.Analyse([]*results.File{run}, options.Layout)
	if err != nil {
		return nil, err
	}
	out := newFolder(ofPost, "", options.Options, run)
	charts, err := newPostCharts(options, run)
	if err != nil {
		return nil, err
	}
	show := charts.picture
	if asHTML {
		show = page.EmbeddedPicture
	}
	filled, err := post.Fill(post.Template{
		Name: options.Template, Text: text, Picture: show,
		ReadFile: func(path string) ([]byte, error) {
			path = filepath.Join(filepath.Dir(options.Template), path)
			out.Inputs = append(out.Inputs, path)
			return os.ReadFile(path)
		},
	}, report)
	if err != nil {
		return nil, err
	}
	claims := filled.Checks
	if options.Warn != nil {
		options.Warn(filled.Warnings)
	}
	if slices.ContainsFunc(claims, func(c post.Check) bool { return !c.Holds }) {
		return claims, ErrClaimsFailed
	}

	var content []byte
	templateDir, postDir := filepath.Dir(options.Template), filepath.Dir(options.Out)
	switch err = out.Check(options.Out); {
	case err != nil:
	case asHTML:
		title, body := titleOf(filled.Markdown)
		if content, err = page.Post(title, []byte(body)); err == nil {
			content, err = embedImages(content, templateDir, postDir)
		}
	case options.URLPrefix != "": // the site has its own places for images
		content, err = []byte(filled.Markdown), charts.write()
	default:
		content, err = []byte(relinkImages(filled.Markdown, templateDir, postDir)), charts.write()
	}
	if err != nil {
		return claims, err
	}
	return claims, out.write(map[string][]byte{options.Out: content})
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
	return string(text), err
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A(?:---\r?\n.*?\n---|\+\+\+\r?\n.*?\n\+\+\+)\r?\n`)
	titleLine   = regexp.MustCompile(`(?m)^title\s*[:=]\s*["']?(.*?)["']?\s*$`)
	headingLine = regexp.MustCompile(`(?m)^# (.*\S)`)
)

// titleOf also takes off the front matter, which is for a site and not for a reader.
func titleOf(markdown string) (title, body string) {
	front := frontMatter.FindString(markdown)
	body = markdown[len(front):]
	heading, given := headingLine.FindStringSubmatch(body), titleLine.FindStringSubmatch(front)
	switch {
	case given != nil && heading == nil:
		return given[1], "# " + page.Escape(given[1]) + "\n\n" + body
	case given != nil:
		return given[1], body
	case heading != nil:
		return strings.NewReplacer("`", "", `\`, "").Replace(heading[1]), body
	default:
		return "Post", body
	}
}

// Start writes a first template for a run, unless the file exists.
func Start(run *results.File, options PostOptions) error {
	if _, err := os.Lstat(options.Template); err == nil {
		return fmt.Errorf("%s exists already; --start writes only a new template", options.Template)
	}
	report, err := analysis.Analyse([]*results.File{run}, options.Layout)
	if err != nil {
		return err
	}
	return owned.Put(options.Template, []byte(post.Start(report)))
}
