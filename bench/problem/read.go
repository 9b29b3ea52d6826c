package problem

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/doc"
	"go/parser"
	"go/token"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results/source"
)

// File is a Go file of a package. Its path is the one that errors show.
type File struct {
	Path string
	Text []byte
}

const prefix = "//puzzlebench:"

// mistyped matches a comment that was surely meant as a directive.
var mistyped = regexp.MustCompile(
	`(?i)^/[/*]\s*puz+le?[-_ ]?bench\s*(?:[:.]\s*(variant|workload|equal|check)\b|\s(variant|workload)$)`,
)

// Read returns the problem that some files declare, or nil if they have no directive.
func Read(files []File) (*Declared, error) {
	if !slices.ContainsFunc(files, func(f File) bool { return bytes.Contains(bytes.ToLower(f.Text), []byte("puz")) }) {
		return nil, nil
	}
	d := &Declared{}
	var mistakes error
	for _, file := range files {
		mistakes = errors.Join(mistakes, d.readFile(file))
	}
	if mistakes != nil || d.packageName == "" {
		return nil, mistakes
	}
	d.name(filepath.Dir(files[0].Path))
	return d, d.validate()
}

func (d *Declared) readFile(file File) (mistakes error) {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, file.Path, file.Text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil && bytes.Contains(file.Text, []byte(prefix)) {
		return err
	}
	declarations := source.Parse(file.Path, file.Text)
	d.declarations = append(d.declarations, declarations...)
	d.summary = cmp.Or(d.summary, new(doc.Package).Synopsis(syntax.Doc.Text()))
	for _, group := range syntax.Comments {
		below := positions.Position(group.End()).Line + 1
		i := slices.IndexFunc(declarations, func(d source.Declaration) bool { return d.Line == below && d.Doc != nil })
		for _, comment := range group.List {
			f := function{where: fmt.Sprint(file.Path, ":", positions.Position(comment.Pos()).Line)}
			text, isDirective := strings.CutPrefix(comment.Text, prefix)
			found := mistyped.FindStringSubmatch(comment.Text)
			switch {
			case found != nil && (!isDirective || strings.HasPrefix(text, " ")):
				err = f.errorf(
					"write this directive as %s%s, with no spaces", prefix, strings.ToLower(found[1]+found[2]),
				)
			case !isDirective:
				continue
			case strings.HasSuffix(syntax.Name.Name, "_test"):
				err = f.errorf("move this function from package %s to the package itself", syntax.Name.Name)
			case i < 0 || declarations[i].Function == nil:
				err = f.errorf("put this directive right above a function, with no empty line between them")
			default:
				f.Declaration, d.packageName = declarations[i], syntax.Name.Name
				err = d.add(f, text)
			}
			mistakes = errors.Join(mistakes, err)
		}
	}
	return mistakes
}

func (d *Declared) add(f function, directive string) error {
	f.parameters, f.results = typesOf(f.Function.Type.Params), typesOf(f.Function.Type.Results)
	words, err := shellquote.Split(directive)
	switch {
	case err != nil:
		return f.errorf(`a quote is not closed; write label="two words"`)
	case f.Function.Recv != nil || f.Function.Type.TypeParams != nil:
		return f.errorf("%s must be a plain function; wrap a method or a generic function in one", f.Name)
	}
	words = append(words, "")
	kind, options := words[0], words[min(1, len(words)-1):len(words)-1]
	switch kind {
	case "variant":
		v := &Variant{function: f}
		d.Variants = append(d.Variants, v)
		return f.readOptions(options, v.options())
	case "workload":
		w := &Workload{f, sizesBetween(10, 1e6)}
		d.Workloads = append(d.Workloads, w)
		return f.readOptions(options, map[string]func(string) error{"sizes=": w.readSizes})
	case "equal", "check":
		if other := cmp.Or(d.equal, d.check); other != nil {
			return f.errorf("answers are already judged by %s at %s; keep one of the two", other.Name, other.where)
		}
		if kind == "equal" {
			d.equal = &f
		} else {
			d.check = &f
		}
		return f.readOptions(options, nil)
	default:
		return f.errorf("there is no directive %q; choose from variant, workload, equal, check", kind)
	}
}

func (v *Variant) options() map[string]func(string) error {
	return map[string]func(string) error{
		"baseline":  func(string) error { v.baseline = true; return nil },
		"improves=": func(name string) error { v.Improves = name; return nil },
		"label=":    func(label string) error { v.Label = label; return nil },
		"max=":      func(size string) (err error) { v.Max, err = readSize(size); return err },
	}
}

func (f *function) readOptions(words []string, options map[string]func(string) error) error {
	var names []string
	for name := range options {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		read := options[word[:min(len(name)+1, len(word))]]
		if read == nil {
			return f.errorf(
				"%q is no option here; this directive takes %s", word, cmp.Or(strings.Join(names, " "), "none"),
			)
		}
		if err := read(value); err != nil {
			return f.errorf("%s: %v", word, err)
		}
	}
	return nil
}

func readSize(text string) (int64, error) {
	size, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || size < 1 || size > 1<<53 || size != math.Trunc(size) {
		return 0, fmt.Errorf("%q is not a size; write a whole number from 1, such as 5000 or 1e6", text)
	}
	return int64(size), nil
}

func (w *Workload) readSizes(text string) error {
	w.Sizes = nil
	for piece := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(piece, "..")
		from, err := readSize(first)
		to := from
		if isRange && err == nil {
			to, err = readSize(last)
		}
		if err == nil && to < from {
			err = errors.New("a range has its smaller end first")
		}
		if err != nil {
			return err
		}
		w.Sizes = append(w.Sizes, sizesBetween(from, to)...)
	}
	slices.Sort(w.Sizes)
	w.Sizes = slices.Compact(w.Sizes)
	return nil
}

// sizesBetween has both ends. A wide range goes by 1, 3, 10, and a narrow one in even steps on a log scale.
func sizesBetween(from, to int64) []int64 {
	const wide, steps, apart = 100, 7, 1.4
	sizes, ratio := []int64{from}, float64(to)/float64(from)
	for power := int64(1); ratio >= wide && power < to; power *= 10 {
		for _, size := range []int64{power, 3 * power} {
			if float64(size) > apart*float64(from) && apart*float64(size) < float64(to) {
				sizes = append(sizes, size)
			}
		}
	}
	for i := 1.0; ratio < wide && i < steps; i++ {
		sizes = append(sizes, int64(math.Round(float64(from)*math.Pow(ratio, i/steps))))
	}
	return slices.Compact(append(sizes, to))
}

// name calls the problem after its package, unless the user has a benchmark of that name.
func (d *Declared) name(dir string) {
	name := d.packageName
	if absolute, _ := filepath.Abs(dir); name == "main" && token.IsIdentifier(filepath.Base(absolute)) {
		name = filepath.Base(absolute)
	}
	letters := []rune(name)
	letters[0] = unicode.ToUpper(letters[0])
	for d.Function = string(letters); len(d.declarations.Named("Benchmark"+d.Function)) > 0; {
		d.Function += "Problem"
	}
}

func (d *Declared) validate() (mistakes error) {
	switch {
	case len(d.Variants) == 0 && len(d.Workloads) > 0:
		return d.Workloads[0].errorf("no function takes these inputs; put %svariant above each that does", prefix)
	case len(d.Variants) == 0:
		return cmp.Or(d.equal, d.check).errorf("there are no answers to judge; put %svariant above a function", prefix)
	}
	var names []string
	for _, v := range d.Variants {
		if v.baseline && d.Reference != nil {
			return v.errorf("%s is the baseline already; keep one", d.Reference.Name)
		} else if v.baseline {
			d.Reference = v
		}
		if slices.Contains(names, v.Name) {
			return v.errorf("%s is a variant already; keep one directive", v.Name)
		}
		names = append(names, v.Name)
	}
	if d.Reference = cmp.Or(d.Reference, d.Variants[0]); len(d.Workloads) == 0 {
		return d.Reference.errorf("nothing makes its inputs; put %sworkload above a %s", prefix, d.workloadSignature())
	}
	for _, v := range d.Variants {
		mistakes = errors.Join(mistakes, d.checkImproves(v, names))
	}
	for _, f := range d.fits() {
		if !f.counts {
			mistakes = errors.Join(mistakes, f.mistake())
		}
	}
	return mistakes
}

func (d *Declared) checkImproves(v *Variant, names []string) error {
	for steps, at := 0, v; at.Improves != ""; steps++ {
		i := slices.Index(names, at.Improves)
		switch {
		case i < 0 && at == v:
			return v.errorf("improves=: %v", naming.Unknown("variant", v.Improves, names))
		case i < 0:
			return nil
		case steps > len(names):
			return v.errorf("improves= goes round in a circle; the first version must improve on nothing")
		}
		at = d.Variants[i]
	}
	return nil
}
