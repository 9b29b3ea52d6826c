package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
)

// Format is the version of the run folder that this release writes.
const Format = 4

const textName, runName = "results.txt", "run.json"

// errNoRun is the error for a folder that holds no run.
var errNoRun = errors.New("holds no run: there is no " + runName)

// ReadRun reads the run.json in dir.
func ReadRun(dir string) (*results.Run, error) {
	path := filepath.Join(dir, runName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s %w", dir, errNoRun)
	} else if err != nil {
		return nil, err
	}
	var run results.Run
	err = json.Unmarshal(text, &run)
	switch {
	case run.Format > Format:
		return nil, fmt.Errorf("%s has format %d, but this puzzlebench reads up to format %d; use a newer one",
			path, run.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged (%w); the %s beside it can still be read as a file", path, err, textName)
	case run.Format < 1:
		return nil, fmt.Errorf("%s names no format, so it is not a puzzlebench run", path)
	}
	return &run, nil
}

// Load reads a text file or a run folder. A nil filter selects every case.
func Load(path string, filter *regexp.Regexp) (*results.File, error) {
	if info, err := os.Lstat(path); err == nil && info.IsDir() { // the system follows a real link by itself
		path = Follow(path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	textPath := path
	var run *results.Run
	if info.IsDir() {
		if run, err = ReadRun(path); err != nil {
			return nil, err
		}
		textPath = filepath.Join(path, textName)
	} else if info.Size() > benchtext.MaxInputBytes {
		return nil, fmt.Errorf("%s: %w", path, benchtext.ErrTooLarge)
	}
	text, err := os.Open(textPath)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	// Warnings go into reports, which are published, so they carry no folder names.
	file, err := benchtext.Read(text, filepath.Base(textPath), filter)
	if err != nil {
		return nil, err
	}
	file.Name, file.Run = path, run
	if run != nil {
		migrate(file)
		place(file)
		attachOneCore(file)
		if file.Profiles, err = ReadProfiles(path); err != nil {
			file.Warnings = append(file.Warnings, profilesName+" is damaged, and was left out")
		}
	}
	return file, nil
}

// PathsOf lists the files that an input was read from.
func PathsOf(file *results.File) []string {
	if file.Run == nil {
		return []string{file.Name}
	}
	return []string{filepath.Join(file.Name, textName), filepath.Join(file.Name, runName)}
}

// place gives each cell the place that its run recorded, which is the same in every build.
func place(file *results.File) {
	places := map[results.Key]results.Place{}
	for _, c := range file.Run.Cases {
		places[c.Key] = c.Place
	}
	for _, cell := range file.Cells {
		cell.Place = places[results.Key{Package: cell.Config.Pkg, Name: cell.Name}]
	}
}

// attachOneCore moves each cell that the runner chose to measure on one core to its case, whose OneCore it is.
func attachOneCore(file *results.File) {
	if file.Run.Plan == nil {
		return
	}
	cells := map[results.Key]*results.Cell{}
	for _, cell := range file.Cells {
		cells[results.KeyOf(cell)] = cell
	}
	moved := map[*results.Cell]bool{}
	for _, group := range file.Run.Plan.Groups {
		for _, step := range cmp.Or(group, &results.PlannedGroup{}).Steps { // run.json can be edited
			if step == nil || step.OneCore == nil || step.Procs == 1 {
				continue
			}
			key := step.Key
			key.Procs = 1
			own, twin := cells[step.Key], cells[key]
			if own == nil || twin == nil {
				continue
			}
			own.OneCore, moved[twin] = twin, true
			if twin.Outcome.Kind == results.Failed { // a wrong answer or a crash is one on any number of cores
				own.Outcome = twin.Outcome
			}
		}
	}
	file.Cells = slices.DeleteFunc(file.Cells, func(cell *results.Cell) bool { return moved[cell] })
}
