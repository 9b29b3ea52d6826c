package post

import (
	"fmt"
	"strings"
	"text/template"

	"puzzlebench/reports/words"
)

// A template that loops or recurses without end meets these, which no real post comes near.
const mostSteps, mostBytes = 50_000, 64 << 20

var errTooLong = mistake("the text passes the limit of 64 MiB; does the template loop without end?")

// step is called before every action, and at every turn of a loop.
func (f *filler) step(line int) (string, error) {
	f.line = line
	f.steps++
	if f.steps > mostSteps {
		return "", mistake(
			fmt.Sprintf("the template passes the limit of %s steps; does it loop or recurse without end?",
				words.Exact(mostSteps)),
		)
	}
	return "", nil
}

type boundedText struct{ strings.Builder }

// Write implements io.Writer.
func (t *boundedText) Write(data []byte) (int, error) {
	if t.Len()+len(data) > mostBytes {
		return 0, errTooLong
	}
	return t.Builder.Write(data)
}

// boundedBuiltins replaces the functions of text/template with which a variable could double in size at every step.
func boundedBuiltins() template.FuncMap {
	bounded := func(write func(...any) string) func(...any) (string, error) {
		return func(values ...any) (string, error) {
			const longestValue = 1 << 20
			if text := write(values...); len(text) <= longestValue {
				return text, nil
			}
			return "", mistake("a value passes the limit of 1 MiB; does the template loop without end?")
		}
	}
	return template.FuncMap{
		"print":    bounded(fmt.Sprint),
		"println":  bounded(fmt.Sprintln),
		"html":     bounded(template.HTMLEscaper),
		"js":       bounded(template.JSEscaper),
		"urlquery": bounded(template.URLQueryEscaper),
		"printf": func(format string, values ...any) (string, error) {
			return bounded(func(values ...any) string { return fmt.Sprintf(format, values...) })(values...)
		},
	}
}
