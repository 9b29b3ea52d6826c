package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
)

// Supersede turns the samples that some cases have so far into comments, because they were taken in a way that
// proved wrong for them. No other tool then pools them with those to come, and they can still be read.
func (l *Log) Supersede(keys []results.Key) error {
	if err := l.Flush(); err != nil {
		return err
	}
	f, path := l.folder, filepath.Join(l.folder.Dir, textName)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var kept strings.Builder
	var config results.Key
	for line := range strings.Lines(string(text)) {
		if value, found := strings.CutPrefix(line, "build: "); found {
			config.Build = strings.TrimSpace(value)
		} else if value, found := strings.CutPrefix(line, "pkg: "); found {
			config.Package = strings.TrimSpace(value)
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(line, string(Control)), "\t")
		if slices.ContainsFunc(keys, func(key results.Key) bool {
			inForce := key.Build == config.Build && key.Package == config.Package
			return inForce && name == benchtext.PrintedName(key.Name, key.Procs)
		}) {
			kept.WriteString(benchtext.Superseded)
		}
		kept.WriteString(line)
	}
	if err := errors.Join(f.text.Close(), ReplaceFile(path, []byte(kept.String()))); err != nil {
		return err
	}
	f.text, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}
