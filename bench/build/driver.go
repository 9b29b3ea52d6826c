package build

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/problem"
	"puzzlebench/bench/problem/harness"
)

// DriverFolder is the subfolder in which a package under test seems to have the driver.
const DriverFolder = "zz_puzzlebench"

// profilerFile is in the external test package, which may import anything.
const profilerFile = `package %s_test

import (
	puzzlebench_pprof "runtime/pprof"

	puzzlebench_driver %q
)

func init() {
	puzzlebench_driver.StartProfile = puzzlebench_pprof.StartCPUProfile
	puzzlebench_driver.StopProfile = puzzlebench_pprof.StopCPUProfile
	puzzlebench_driver.WriteAllocations = puzzlebench_pprof.WriteHeapProfile
}
`

// driverFiles returns the files, by their names in a package's folder, that give its loops a pause and its problem
// a benchmark. There are none if it has neither.
func driverFiles(p Package, files overlay, declared *problem.Declared) map[string][]byte {
	const harnessFolder = DriverFolder + "_harness"
	driverPath, texts := path.Join(p.ImportPath, DriverFolder), map[string][]byte{}
	if declared != nil {
		texts = copied(harness.Sources(), harnessFolder)
		texts[problem.TestFileName] = declared.TestFile(p.Dir, driverPath, path.Join(p.ImportPath, harnessFolder))
	}
	for _, name := range p.testFiles() {
		text, _ := os.ReadFile(files.resolve(filepath.Join(p.Dir, name))) // the compiler will say what is wrong
		if rewritten := withPauses(text, driverPath); rewritten != nil {
			texts[name] = rewritten
		}
	}
	if len(texts) == 0 {
		return nil
	}
	texts["zz_puzzlebench_profiler_test.go"] = fmt.Appendf(nil, profilerFile, p.Name, driverPath)
	maps.Copy(texts, copied(driver.Sources(), DriverFolder))
	return texts
}

// copied returns some of our own Go files as those of a subfolder of the package under test.
// Each says which language it needs, since that package's module may ask for an older one.
// Their names begin with DriverFolder, since a disassembly gives no folders by which to tell them from the user's.
func copied(sources fs.FS, folder string) map[string][]byte {
	const constraint, language = "//go:build ", "//go:build go1.22"
	texts := map[string][]byte{}
	names, _ := fs.Glob(sources, "*.go") // the pattern is valid, and the files are embedded
	for _, name := range names {
		text, _ := fs.ReadFile(sources, name)
		if !driver.CanPause { // the copy takes the same path as this program, without being given its tag
			text = bytes.Replace(text, []byte("puzzlebench_portable"), []byte("go1.22"), 1)
		}
		opening := language + "\n\n"
		if rest, constrained := bytes.CutPrefix(text, []byte(constraint)); constrained {
			condition, code, _ := bytes.Cut(rest, []byte("\n"))
			opening, text = fmt.Sprintf("%s && (%s)\n", language, condition), code
		}
		texts[path.Join(folder, DriverFolder+"_"+name)] = append([]byte(opening), text...)
	}
	return texts
}

// overlaid adds to an overlay some texts, by their names in a folder.
func (b *Builder) overlaid(files overlay, dir string, texts map[string][]byte) (overlay, error) {
	all := overlay{}
	maps.Copy(all, files)
	for name, text := range texts {
		path := b.newPath(".go")
		if err := os.WriteFile(path, text, 0o666); err != nil {
			return nil, err
		}
		all[filepath.Join(dir, filepath.FromSlash(name))] = path
	}
	return all, nil
}
