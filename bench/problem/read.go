package problem

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/kballard/go-shellquote"
)

// File is a Go file of a package, or one that a variant shows. Its path is the one that errors show.
type File struct {
	Path string
	Text []byte
}

const prefix = "//puzzlebench:"

var kinds = []string{"variant", "workload", "equal", "check", "queries", "oracle", "examples", "problem", "question"}

// Read returns the problem that some files declare, or nil if they have no directive.
func Read(files []File) (*Declared, error) {
	if !slices.ContainsFunc(files, mayHaveDirectives) {
		return nil, nil
	}
	d := &Declared{code: &code{positions: token.NewFileSet(), texts: map[*token.File][]byte{}}}
	var mistakes error
	for _, file := range files {
		if filepath.Ext(file.Path) == ".go" && filepath.Dir(file.Path) == filepath.Dir(files[0].Path) {
			mistakes = errors.Join(mistakes, d.readFile(file))
		}
	}
	if mistakes != nil || d.packageName == "" {
		return nil, mistakes
	}
	d.name(filepath.Dir(files[0].Path))
	for _, v := range d.Variants {
		mistakes = errors.Join(mistakes, v.readShown(files))
	}
	return d, errors.Join(mistakes, d.validate())
}

func mayHaveDirectives(f File) bool {
	text := bytes.ToLower(f.Text)
	return slices.ContainsFunc([]string{"puz", ":variant", ":workload"}, func(part string) bool {
		return bytes.Contains(text, []byte(part))
	})
}

// readFile leaves an error of syntax to the compiler, which may be newer than our parser, unless it explains a mistake.
func (d *Declared) readFile(file File) (mistakes error) {
	const mode = parser.ParseComments | parser.SkipObjectResolution | parser.AllErrors
	syntax, unparsed := parser.ParseFile(d.code.positions, file.Path, file.Text, mode)
	if !syntax.Package.IsValid() && bytes.Contains(file.Text, []byte(prefix)) {
		return unparsed
	}
	if !strings.HasSuffix(syntax.Name.Name, "_test") {
		d.code.files = append(d.code.files, syntax)
	}
	d.code.texts[d.code.positions.File(syntax.FileStart)] = file.Text
	d.summary = cmp.Or(d.summary, new(doc.Package).Synopsis(syntax.Doc.Text()))
	for _, group := range syntax.Comments {
		var below *ast.FuncDecl
		for _, node := range syntax.Decls {
			if f, is := node.(*ast.FuncDecl); is && f.Doc == group {
				below = f
			}
		}
		for _, comment := range group.List {
			where := fmt.Sprint(file.Path, ":", d.code.positions.PositionFor(comment.Pos(), false).Line)
			if err := d.readComment(comment.Text, where, syntax.Name.Name, below); err != nil {
				mistakes = errors.Join(mistakes, fmt.Errorf("%s: %w", where, err))
			}
		}
	}
	if mistakes != nil {
		return errors.Join(mistakes, unparsed)
	}
	return nil
}

func (d *Declared) readComment(comment, where, pkg string, below *ast.FuncDecl) error {
	text, isDirective := strings.CutPrefix(comment, prefix)
	if kind := meantAs(comment); kind != "" && (!isDirective || strings.HasPrefix(text, " ")) {
		return fmt.Errorf("write this directive as %s%s, with no spaces", prefix, kind)
	} else if !isDirective {
		return nil
	}
	words, err := shellquote.Split(text)
	if err != nil {
		return errors.New(`a quote is not closed; write label="two words"`)
	}
	if len(words) == 0 {
		words = []string{""}
	}
	switch kind, options := words[0], words[1:]; {
	case !slices.Contains(kinds, kind):
		return fmt.Errorf("there is no directive %q; choose from %s", kind, strings.Join(kinds, ", "))
	case strings.HasSuffix(pkg, "_test"):
		return fmt.Errorf("move this function from package %s to the package itself", pkg)
	case IsHeading(kind):
		d.packageName = pkg
		return d.Heading.Read(kind, options)
	case below == nil:
		return errors.New("put this directive right above a function, with no empty line between them")
	default:
		d.packageName = pkg
		return d.add(d.newFunction(below, where), kind, options)
	}
}

// nearly splits a comment into what would be the tool's name, the mark after that, the kind and the options.
var nearly = regexp.MustCompile(`^/[/*]+( *)(?:go:)?(\pL+(?:[-_ ]bench)?)([\s:;.,_/-]+)(\pL+)(.*?)(?:\s*\*/)?$`)

// meantAs returns the kind of directive that a comment was surely meant as, or "" if it is prose.
func meantAs(comment string) string {
	const slips = 2
	parts := nearly.FindStringSubmatch(strings.ToLower(comment))
	if parts == nil || levenshtein.ComputeDistance(parts[2], "puzzlebench") > slips {
		return ""
	}
	kind := slices.MinFunc(kinds, func(a, b string) int {
		return levenshtein.ComputeDistance(parts[4], a) - levenshtein.ComputeDistance(parts[4], b)
	})
	options := strings.Fields(parts[5])
	hasOnlyOptions := len(options) == 0 || strings.Contains(parts[5], "=") || !slices.ContainsFunc(options,
		func(word string) bool { return new(Variant).options()[word] == nil })
	readsAsProse := parts[1] != "" && parts[3] != ":" && !hasOnlyOptions
	if levenshtein.ComputeDistance(parts[4], kind) > slips || readsAsProse {
		return ""
	}
	return kind
}

func (d *Declared) newFunction(syntax *ast.FuncDecl, where string) *function {
	f := &function{Func: syntax.Name.Name, syntax: syntax, where: where}
	f.names, f.parameters = fieldsOf(syntax.Type.Params)
	_, f.results = fieldsOf(syntax.Type.Results)
	// A parser that is older than generic methods drops their type parameters, which leaves a gap after the name.
	f.generic = syntax.Type.TypeParams != nil || syntax.Type.Params.Opening > syntax.Name.End()+1
	return f
}

var packageClause = regexp.MustCompile(`(?m)^package \w+\s+`)

// readShown finds the files that a variant names, which need not be Go.
func (v *Variant) readShown(files []File) error {
	for _, name := range v.show {
		path := filepath.Join(filepath.Dir(files[0].Path), name)
		text, err := []byte(nil), error(nil)
		if i := slices.IndexFunc(files, func(f File) bool { return filepath.Clean(f.Path) == path }); i >= 0 {
			text = files[i].Text
		} else if text, err = os.ReadFile(path); err != nil {
			return v.errorf("show=: %v", err)
		}
		if filepath.Ext(name) == ".go" {
			text = packageClause.ReplaceAll(text, nil)
		}
		v.shown += strings.TrimSpace(string(text)) + "\n\n"
	}
	return nil
}

// name calls the problem after its package, unless the user has a benchmark of that name.
func (d *Declared) name(dir string) {
	name := d.packageName
	if absolute, _ := filepath.Abs(dir); name == "main" && token.IsIdentifier(filepath.Base(absolute)) {
		name = filepath.Base(absolute)
	}
	letters := []rune(name)
	letters[0] = unicode.ToUpper(letters[0])
	for d.Function = cmp.Or(d.Heading.Name, string(letters)); d.code.function("Benchmark"+d.Function) != nil; {
		d.Function += "Problem"
	}
}
