package problem

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
)

// Heading is what the directives that stand above no function say of the whole problem:
//
//	//puzzlebench:problem [name=Convert] [title="…"] [summary="…"] [key=y] [axis="…"] [element="…"] [base=10]
//	//puzzlebench:question NAME ask="…" of=VARIANT,… [baseline=VARIANT] [first]
//
// Either may go on in a further line.
type Heading struct {
	// Name, if set, opens the names of the cases in place of the package's.
	Name string

	title, summary, key, axis, element string
	// base is set if a size is an exponent: an input of that size has base^size elements.
	base      int
	questions []results.Comparison
}

// IsHeading reports whether a kind of directive belongs to the [Heading].
func IsHeading(kind string) bool { return kind == "problem" || kind == "question" }

// plainWord is what may stand in the name of a case and of a file.
var plainWord = regexp.MustCompile(`^\pL[\pL\d_-]*$`)

// Read takes in the words that follow a directive's kind.
func (h *Heading) Read(kind string, words []string) error {
	read := h.readProblemOption
	if kind == "question" {
		if len(words) == 0 || !plainWord.MatchString(words[0]) {
			return errors.New(`a question opens with a word for its charts, as in: question queue ask="Which queue?"`)
		}
		q := h.question(words[0])
		words, read = words[1:], func(option, value string) error { return readQuestionOption(q, option, value) }
	}
	for _, word := range words {
		option, value, hasValue := strings.Cut(word, "=")
		if hasValue {
			option += "="
		}
		if err := read(option, value); err != nil {
			return fmt.Errorf("%s: %w", word, err)
		}
	}
	return nil
}

func (h *Heading) readProblemOption(option, value string) (err error) {
	switch option {
	case "name=":
		if h.Name = value; !token.IsIdentifier(value) || !token.IsExported(value) {
			return errors.New("a problem's name is a Go name with a capital, since it follows the word Benchmark")
		}
	case "key=":
		if h.key = value; !plainWord.MatchString(value) || value == "workload" || value == "variant" {
			return errors.New("a size's key is one word other than workload and variant, such as digits")
		}
	case "base=":
		if h.base, err = strconv.Atoi(value); err != nil || h.base < 2 {
			return errors.New("a base is a whole number from 2")
		}
	case "title=":
		h.title = value
	case "summary=":
		h.summary = value
	case "axis=":
		h.axis = value
	case "element=":
		h.element = value
	default:
		return errors.New("no such option; this directive takes axis= base= element= key= name= summary= title=")
	}
	return nil
}

// question returns the one of a name, which it adds if it is new.
func (h *Heading) question(name string) *results.Comparison {
	i := slices.IndexFunc(h.questions, func(q results.Comparison) bool { return q.Name == name })
	if i < 0 {
		i, h.questions = len(h.questions), append(h.questions, results.Comparison{Name: name})
	}
	return &h.questions[i]
}

func readQuestionOption(q *results.Comparison, option, value string) error {
	switch option {
	case "ask=":
		q.Question = value
	case "of=":
		q.Variants = append(q.Variants, strings.Split(value, ",")...)
	case "baseline=":
		q.Baseline = value
	case "first":
		q.First = true
	default:
		return errors.New("no such option; this directive takes ask= baseline= first of=")
	}
	return nil
}

// Check holds the questions to the names under which the variants are timed.
func (h *Heading) Check(variants []string) error {
	for _, q := range h.questions {
		if q.Question == "" || len(q.Variants) < 2 {
			return fmt.Errorf(`question %s needs ask="…", and of= with two variants or more`, q.Name)
		}
		for i, name := range q.Variants {
			if !slices.Contains(variants, name) {
				return fmt.Errorf("question %s: %w", q.Name, naming.Unknown("variant", name, variants))
			}
			if slices.Contains(q.Variants[:i], name) {
				return fmt.Errorf("question %s names %s twice", q.Name, name)
			}
		}
		if q.Baseline != "" && !slices.Contains(q.Variants, q.Baseline) {
			return fmt.Errorf("question %s: its baseline must be one of %s", q.Name, strings.Join(q.Variants, ", "))
		}
	}
	return nil
}

// Elements is how many an input of some size has.
func (h *Heading) Elements(size int64) int64 {
	if h.base == 0 {
		return size
	}
	return int64(min(math.Pow(float64(h.base), float64(size)), 1<<62))
}

// Apply completes the description of a problem that has some sizes.
// The variants come in the order in which the questions name them, and the rest after those.
func (h *Heading) Apply(p *results.Problem, sizes []int64) {
	p.Title, p.Summary = cmp.Or(h.title, p.Title), cmp.Or(h.summary, p.Summary)
	if h.key != "" {
		p.SizeKey, p.SizeLabel = h.key, "Size "+h.key
	}
	p.SizeLabel, p.Element = cmp.Or(h.axis, p.SizeLabel), cmp.Or(h.element, p.Element)
	if h.base > 0 {
		p.SizeIsExponent, p.Elements = true, map[int64]int64{}
		for _, size := range sizes {
			p.Elements[size] = h.Elements(size)
		}
	}
	var order []string
	for _, q := range h.questions {
		if q.Baseline == "" && slices.Contains(q.Variants, p.Baseline) {
			q.Baseline = p.Baseline
		}
		q.Baseline = cmp.Or(q.Baseline, q.Variants[0])
		p.Comparisons, order = append(p.Comparisons, q), append(order, q.Variants...)
	}
	for _, v := range p.Variants {
		order = append(order, v.Name)
	}
	slices.SortFunc(p.Variants, func(a, b results.Variant) int {
		return cmp.Compare(slices.Index(order, a.Name), slices.Index(order, b.Name))
	})
}
