package owned

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// recordName lists a folder's unmarked files, each as a fingerprint of its owner, name and content.
const recordName = ".puzzlebench"

func (o Owner) entryOf(path string, content []byte) string {
	name := filepath.Base(path)
	return results.Fingerprint(append([]byte(string(o)+"\n"+name+"\n"), content...)) + " " + name
}

func readRecord(dir string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, recordName)) // there may be none
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\r' || r == '\n' })
}

// recordWith returns a folder's record with some files that are about to be written.
// It still has what they replace, in case the writing is cut short.
func (o Owner) recordWith(dir string, files map[string][]byte) []byte {
	entries := slices.DeleteFunc(readRecord(dir), func(entry string) bool {
		_, name, _ := strings.Cut(entry, " ")
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return files[name] != nil && entry != o.entryOf(name, content)
	})
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if entry := o.entryOf(name, files[name]); !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return []byte(strings.Join(entries, "\n") + "\n")
}
