// Package post fills in an author's Markdown template from a run, and checks the author's claims against it.
//
// Two things can go wrong, and they are kept apart. A mistake in the template,
// such as a mistyped case, is an error and stops at once. A run that does not
// bear the text out, because a claim fails or a case was not measured, is a failed
// [Check]; the template then runs on, so that the author sees all of them.
package post

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"puzzlebench/bench/naming"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

// Template is an author's text and its surroundings.
type Template struct {
	Name, Text string
	// ReadFile reads a file that the template names.
	ReadFile func(path string) ([]byte, error)
	// Picture returns the Markdown that shows a figure.
	Picture func(*figure.Figure) string
}

// Post is a filled-in template. Its Markdown is of no use unless every check holds.
type Post struct {
	Markdown string
	Checks   []Check
	Warnings []string
}

// Check is a claim, or a figure that the run could not supply.
type Check struct {
	Line            int
	Holds           bool
	Claim, Measured string
	// Inapplicable is set, with Holds, if the machine lacks a variant that the line needs.
	Inapplicable bool
}

type filler struct {
	Template
	Post
	report      *analysis.Report
	figures     *figure.Set
	cases       map[string]*analysis.Point
	names       map[*analysis.Point]string
	line, steps int
}

// Fill runs a template against a report.
func Fill(t Template, report *analysis.Report) (Post, error) {
	f := &filler{Template: t, report: report, figures: figure.NewSet(report)}
	f.nameCases()
	functions := f.values()
	maps.Copy(functions, f.claims())
	maps.Copy(functions, f.causes())
	names := slices.Collect(maps.Keys(functions))
	maps.Copy(functions, boundedBuiltins())
	functions[lineFunction] = f.step
	text := quoteShortcodes(t.Text)
	parsed, err := template.New(t.Name).Option("missingkey=error").Funcs(functions).Parse(text)
	if err != nil {
		return Post{}, parseError(err, names)
	}
	for _, defined := range parsed.Templates() {
		markLines(defined.Root, text)
	}
	var out boundedText
	if err := parsed.Execute(&out, map[string]string{}); err != nil {
		var own mistake
		if errors.As(err, &own) {
			return Post{}, fmt.Errorf("%s:%d: %w", t.Name, f.line, own)
		}
		return Post{}, errors.New(strings.TrimPrefix(err.Error(), "template: "))
	}
	f.Markdown = tidy(out.String())
	return f.Post, nil
}

// mistake is a fault in the template that one of its functions found.
type mistake string

func (m mistake) Error() string { return string(m) }

func unknown(what, typed string, names []string) error {
	return mistake(naming.Unknown(what, typed, names).Error())
}

var undefinedFunction = regexp.MustCompile(`^(.*): function "(.*)" not defined$`)

func parseError(err error, functions []string) error {
	message := strings.TrimPrefix(err.Error(), "template: ")
	if match := undefinedFunction.FindStringSubmatch(message); match != nil {
		return fmt.Errorf("%s: %w", match[1], unknown("function", match[2], functions))
	}
	return errors.New(message)
}

const lineFunction = "_line"

// markLines puts a call that notes the line before every action, since
// text/template does not tell a function where it stands.
func markLines(list *parse.ListNode, text string) {
	if list == nil {
		return
	}
	var marked []parse.Node
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch n := node.(type) {
		case *parse.TextNode:
			marked = append(marked, node)
			continue
		case *parse.IfNode:
			branch = &n.BranchNode
		case *parse.RangeNode:
			branch = &n.BranchNode
		case *parse.WithNode:
			branch = &n.BranchNode
		}
		if branch != nil {
			markLines(branch.List, text)
			markLines(branch.ElseList, text)
		}
		marked = append(marked, lineNote(text, node), node)
	}
	if len(marked) == 0 || marked[0].Type() == parse.NodeText { // so that every turn of a loop counts as a step
		marked = slices.Insert(marked, 0, lineNote(text, list))
	}
	list.Nodes = marked
}

func lineNote(text string, at parse.Node) parse.Node {
	call := fmt.Sprintf("{{%s %d}}", lineFunction, 1+strings.Count(text[:at.Position()], "\n"))
	functions := template.FuncMap{lineFunction: func(int) string { return "" }}
	return template.Must(template.New("").Funcs(functions).Parse(call)).Root.Nodes[0]
}

// A shortcode of Hugo's opens as no action of a template can, so it is passed through.
// One that an author has already quoted is left alone.
var shortcode = regexp.MustCompile("\\{\\{-? ?[\"`]\\{\\{[<%]|\\{\\{[<%]")

// quoteShortcodes turns only the opening braces into text, so a figure may still stand inside a shortcode.
func quoteShortcodes(text string) string {
	return shortcode.ReplaceAllStringFunc(text, func(opening string) string {
		if len(opening) > len("{{<") {
			return opening
		}
		return `{{"{{"}}` + opening[2:]
	})
}

// silent is what a claim writes. It lets tidy drop a line of claims without the author trimming around each.
const silent = "\x00"

func tidy(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if bare := strings.ReplaceAll(line, silent, ""); bare == line || strings.TrimSpace(bare) != "" {
			out.WriteString(bare)
		}
	}
	return strings.TrimLeft(out.String(), "\r\n")
}
