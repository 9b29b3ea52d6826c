// Package driver is the half of the protocol that runs inside a test binary.
//
// The runner writes a JSON request on the process's input for every turn, and the
// process prints one reply. The puzzles link this package. A user's package gets
// the embedded files as one more test file, through go build's -overlay, so they use
// only the standard library of Go 1.20, and the language of Go 1.12.
//
// A turn is an ordinary run of package testing with a fixed count, started on a chosen core.
// A [Relay] is a series of far shorter ones, for which the driver calls the benchmark's function itself.
package driver

import (
	"bytes"
	"embed"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"runtime"
	"slices"
	"strings"
)

//go:embed link.go serve.go leaf.go relay.go runup.go core_linux.go core_other.go
var sources embed.FS

// TestName is the test that serves the benchmarks.
const TestName = "TestPuzzlebenchDriver"

// File returns the driver as a file of the external test package of the named package.
// It serves the benchmark functions of the package itself, and those of that test package.
// With hooked set, the package has the [HookFile].
func File(name, importPath string, internal, external []string, hooked bool) ([]byte, error) {
	core := "core_other.go"
	if runtime.GOOS == "linux" {
		core = "core_linux.go"
	}
	source, err := joinSources("link.go", "serve.go", "leaf.go", "relay.go", "runup.go", core)
	if err != nil {
		return nil, err
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	file.Name.Name = name + "_test"
	prefixNames(file)
	var out bytes.Buffer
	if err := format.Node(&out, files, file); err != nil {
		return nil, err
	}
	text, list, hook := out.String(), "", ""
	if hooked {
		hook = fmt.Sprintf("\t%sTested.%s = %s\n", prefix, internalRun, externalRun)
	}
	if len(internal) > 0 || hooked {
		text = strings.Replace(text, "import (", fmt.Sprintf("import (\n\t%sTested %q", prefix, importPath), 1)
	}
	for _, function := range internal {
		list += fmt.Sprintf("\t\t{Name: %q, F: %sTested.%[1]s},\n", function, prefix)
	}
	for _, function := range external {
		list += fmt.Sprintf("\t\t{Name: %q, F: %[1]s},\n", function)
	}
	const entry = "\nfunc %s(*%stesting.T) {\n%s\t%[2]sServe([]%[2]stesting.InternalBenchmark{\n%[4]s\t})\n}\n"
	return fmt.Appendf([]byte(text), entry, TestName, prefix, hook, list), nil
}

// joinSources makes one file of several.
func joinSources(names ...string) (string, error) {
	var imports []string
	declarations := ""
	for _, name := range names {
		text, err := sources.ReadFile(name)
		if err != nil {
			return "", err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			return "", err
		}
		for _, spec := range file.Imports {
			imports = append(imports, spec.Path.Value)
		}
		declarations += string(text[file.End()-file.FileStart:])
	}
	slices.Sort(imports)
	return "package driver\n\nimport (\n" + strings.Join(slices.Compact(imports), "\n") + "\n)\n" + declarations, nil
}

const prefix = "puzzlebench_"

// prefixNames renames a file's imports and declarations, so that none can collide with the user's.
func prefixNames(file *ast.File) {
	taken := map[string]bool{}
	for _, spec := range file.Imports {
		name := path.Base(strings.Trim(spec.Path.Value, `"`))
		taken[name], spec.Name = true, ast.NewIdent(name)
	}
	for _, declaration := range file.Decls {
		if general, ok := declaration.(*ast.GenDecl); ok && general.Tok != token.IMPORT && general.Tok != token.TYPE {
			for _, spec := range general.Specs {
				taken[spec.(*ast.ValueSpec).Names[0].Name] = true
			}
		}
	}
	members := map[*ast.Ident]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				taken[n.Name.Name] = true
			} else {
				members[n.Name] = true
			}
		case *ast.TypeSpec:
			taken[n.Name.Name] = true
		case *ast.SelectorExpr:
			members[n.Sel] = true
		case *ast.KeyValueExpr:
			members[n.Key.(*ast.Ident)] = true
		case *ast.Field:
			for _, name := range n.Names {
				members[name] = true
			}
		}
		return true
	})
	ast.Inspect(file, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && taken[name.Name] && !members[name] {
			name.Name = prefix + name.Name
		}
		return true
	})
}
