package build

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"puzzlebench/bench/driver"
)

// withDriver returns the overlays that add the driver to a package's files, best first.
// Rerouting b.Run goes by names alone, so in an odd file it may not compile.
func (b *Builder) withDriver(p Package, files overlay, internal, external []string) ([]overlay, error) {
	plain, err := driver.File(p.Name, p.ImportPath, internal, external, false)
	if err != nil {
		return nil, err
	}
	const driverName, hookName = "zz_puzzlebench_driver_test.go", "zz_puzzlebench_hook_test.go"
	rerouted := map[string][]byte{driverName: plain}
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		source, _ := os.ReadFile(files.resolve(filepath.Join(p.Dir, name))) // the compiler will say what is wrong
		isExternal := slices.Contains(p.XTestGoFiles, name)
		text := driver.Reroute(source, isExternal)
		if text == nil {
			continue
		}
		rerouted[name] = text
		if !isExternal {
			rerouted[hookName] = driver.HookFile(p.Name)
		}
	}
	if rerouted[hookName] != nil {
		if rerouted[driverName], err = driver.File(p.Name, p.ImportPath, internal, external, true); err != nil {
			return nil, err
		}
	}
	choices := []map[string][]byte{rerouted}
	if len(rerouted) > 1 {
		choices = append(choices, map[string][]byte{driverName: plain})
	}
	var attempts []overlay
	for _, texts := range choices {
		attempt, err := b.overlaid(files, p.Dir, texts)
		if err != nil {
			return nil, err
		}
		attempts = append(attempts, attempt)
	}
	return attempts, nil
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
		all[filepath.Join(dir, name)] = path
	}
	return all, nil
}
