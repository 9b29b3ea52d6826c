package build

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/results/source"
)

// testCode is today's test code on its way into a revision. A test may use what the revision lacks, so each
// declaration that the compiler rejects is blanked out. All that remains is today's, on today's lines.
type testCode struct {
	files []*testFile
	// fixed is the rest of the overlay: the revision's own test files are absent, and embedded data is today's.
	fixed overlay
	today source.Declarations
	// dropped has the names of what was blanked out. filledIn is set once [testCode.fillIn] has had its turn.
	dropped  map[string]bool
	filledIn bool
}

// testFile has its path in the revision.
type testFile struct {
	path string
	text []byte
}

// runUnasked are the functions that bear on every benchmark, and sideEffect stands for anything else that does.
var runUnasked = []string{"init", "TestMain"}

const sideEffect = "init"

func (t *testCode) add(from, to string, names []string) (failures error) {
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(from, name))
		t.files, failures = append(t.files, &testFile{filepath.Join(to, name), text}), errors.Join(failures, err)
	}
	return failures
}

func (t *testCode) declarations() (all source.Declarations) {
	for _, f := range t.files {
		all = append(all, source.Parse(f.path, f.text)...)
	}
	return all
}

// overlayOn writes the files below a new folder, under their own names, and returns a package that has them.
func (t *testCode) overlayOn(p Package, folder string) (Package, overlay, error) {
	files := maps.Clone(t.fixed)
	p.TestGoFiles, p.XTestGoFiles = nil, nil // which of the two a file is matters only to the go command
	for i, f := range t.files {
		files[f.path] = filepath.Join(folder, strconv.Itoa(i), filepath.Base(f.path))
		if filepath.Dir(f.path) == p.Dir {
			p.TestGoFiles = append(p.TestGoFiles, filepath.Base(f.path))
		}
		err := errors.Join(os.MkdirAll(filepath.Dir(files[f.path]), 0o777), os.WriteFile(files[f.path], f.text, 0o666))
		if err != nil {
			return p, nil, err
		}
	}
	return p, files, nil
}

// A complaint begins with its place. An indented line only adds to one.
var complaint = regexp.MustCompile(`(?m)^(?:\S.*?[/\\])??([^/\\\s][^/\\\n]*?\.go):(\d+):(\d+): `)

// dropRejected blanks out the declarations that the go command complains of, and reports whether there were any.
func (t *testCode) dropRejected(complaints string) (found bool) {
	for _, f := range t.files {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, "", f.text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		var lines []int
		for _, match := range complaint.FindAllStringSubmatch(complaints, -1) {
			if line, _ := strconv.Atoi(match[2]); match[1] == filepath.Base(f.path) {
				lines = append(lines, line)
			}
		}
		// From the end, since mending an import moves what follows.
		for _, part := range slices.Backward(partsOfFile(file)) {
			from, to := positions.PositionFor(part.from, false), positions.PositionFor(part.End(), false)
			if slices.ContainsFunc(lines, func(line int) bool { return from.Line <= line && line <= to.Line }) {
				t.drop(f, part, from.Offset, to.Offset)
				found = true
			}
		}
	}
	return found
}

// part is the least of a file that can be left out: a declaration, or one of a group.
type part struct {
	ast.Node
	// from is before its comment, which may be a directive.
	from token.Pos
}

func partsOfFile(file *ast.File) (parts []part) {
	for _, declaration := range file.Decls {
		nodes := []ast.Node{declaration}
		// A constant's value may depend on its place in its group.
		if group, is := declaration.(*ast.GenDecl); is && group.Lparen.IsValid() && group.Tok != token.CONST {
			nodes = nil
			for _, spec := range group.Specs {
				nodes = append(nodes, spec)
			}
		}
		for _, node := range nodes {
			p := part{node, node.Pos()}
			if comment, has := first[*ast.CommentGroup](node); has {
				p.from = min(p.from, comment.Pos())
			}
			parts = append(parts, p)
		}
	}
	return parts
}

func first[T ast.Node](in ast.Node) (found T, has bool) {
	for node := range ast.Preorder(in) {
		if found, has = node.(T); has {
			break
		}
	}
	return found, has
}

func (t *testCode) drop(f *testFile, p part, from, to int) {
	// An import that has lost its users still runs its init functions. If it is rejected again, it is not there.
	if spec, is := first[*ast.ImportSpec](p.Node); is && (spec.Name == nil || spec.Name.Name != "_") {
		at := func(position token.Pos) int { return from + int(position-p.from) }
		f.text = slices.Replace(f.text, at(spec.Pos()), at(spec.Path.Pos()), []byte(" _ ")...)
		return
	}
	for _, name := range p.names() {
		t.dropped[name] = true
	}
	blank(f.text[from:to])
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// names are those whose meaning a part bears on. A method changes what interfaces its type has.
func (p part) names() (names []string) {
	if function, is := p.Node.(*ast.FuncDecl); is {
		if function.Recv != nil {
			receiver, _ := first[*ast.Ident](function.Recv.List[0].Type)
			names = append(names, receiver.Name)
		}
		return append(names, function.Name.Name)
	}
	ast.Inspect(p.Node, func(node ast.Node) bool {
		switch spec := node.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if name.Name == "_" && spec.Type == nil {
					names = append(names, sideEffect)
				}
				names = append(names, name.Name)
			}
		}
		return node == p.Node
	})
	return names
}

// fillIn adds the revision's own code for the benchmarks that were dropped, as when a function's signature has
// changed, and the helpers that today's lack. It reports whether there were any.
func (t *testCode) fillIn(then Package) bool {
	if t.filledIn {
		return false
	}
	t.filledIn = true
	own := &testCode{}
	_ = own.add(then.Dir, then.Dir, then.testFiles()) // one that cannot be read adds nothing
	all, remaining := own.declarations(), t.declarations()
	isTaken := func(d source.Declaration) bool { return len(remaining.Named(d.Name)) > 0 }
	wanted := slices.DeleteFunc(slices.Clone(all), func(d source.Declaration) bool {
		return !isBenchmark(d.Name) || !t.dropped[d.Name] || isTaken(d)
	})
	wanted = append(wanted, slices.DeleteFunc(all.NeededBy(wanted), isTaken)...)
	for _, f := range own.files {
		if !slices.ContainsFunc(wanted, func(d source.Declaration) bool { return d.File == f.path }) {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), "", f.text, parser.ParseComments|parser.SkipObjectResolution)
		for _, p := range partsOfFile(file) {
			if names := p.names(); len(names) > 0 && len(wanted.Named(names[0])) == 0 {
				blank(f.text[p.from-file.FileStart : p.End()-file.FileStart])
			}
		}
		t.files = append(t.files, &testFile{filepath.Join(then.Dir, "then_"+filepath.Base(f.path)), f.text})
	}
	return len(wanted) > 0
}

// unlikeToday returns the benchmark functions that lost some of today's code, given those that the revision has.
// One that was dropped and that the revision never had is simply new.
func (t *testCode) unlikeToday(own []string) (functions []string) {
	var unasked source.Declarations
	for _, name := range runUnasked {
		unasked = append(unasked, t.today.Named(name)...)
	}
	isDropped := func(d source.Declaration) bool { return t.dropped[d.Name] }
	for _, d := range t.today {
		if !isBenchmark(d.Name) || d.Function == nil || d.Function.Recv != nil {
			continue
		}
		name, roots := strings.TrimPrefix(d.Name, "Benchmark"), append(slices.Clip(unasked), d)
		isNew := isDropped(d) && !slices.Contains(own, name)
		if !isNew &&
			(t.dropped[sideEffect] || slices.ContainsFunc(append(t.today.NeededBy(roots), roots...), isDropped)) {
			functions = append(functions, name)
		}
	}
	return functions
}
