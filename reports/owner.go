package reports

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// A file is replaced only by the command that wrote it. Pages and pictures say so themselves, in a mark. The formats
// that have no place for one are listed, with their fingerprints, in a record beside them. Nothing goes by its looks.

// owner is what a file was written for: a kind of output, or one post.
type owner string

const (
	ofReport     owner = "report"
	ofComparison owner = "comparison"
	ofProfile    owner = "profile"
	ofChart      owner = "chart"
	ofPost       owner = "post"
)

const markOpening = "Written by puzzlebench, mark "

// markOf covers the file's name too, so that a copy which somebody keeps under another name is theirs.
func (o owner) markOf(path string) string {
	return markOpening + results.Fingerprint([]byte(string(o)+"\n"+filepath.Base(path)))
}

// marked returns content with its mark. It is false for a format that has no place for one.
func (o owner) marked(path string, content []byte) ([]byte, bool) {
	mark := o.markOf(path)
	switch strings.ToLower(filepath.Ext(path)) {
	case ".md", ".markdown":
		if filepath.Base(path) == changesName && o != ofPost { // it is for pasting
			return content, false
		}
		return fmt.Appendf(bytes.TrimRight(content, "\r\n"), "\n\n<!-- %s -->\n", mark), true
	case ".html", ".htm", ".svg":
		return fmt.Appendf(content, "<!-- %s -->\n", mark), true
	case ".pdf":
		return fmt.Appendf(content, "%% %s\n", mark), true
	case ".png":
		const afterHeader, typeBytes = 33, 4
		text := "tEXtSoftware\x00" + mark
		chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(text)-typeBytes)), text...)
		return slices.Insert(
			content,
			afterHeader,
			binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte(text)))...), true
	default:
		return content, false
	}
}

// recordName lists a folder's unmarked files, each as a fingerprint of its owner, name and content.
const recordName = ".puzzlebench"

func (o owner) entryOf(path string, content []byte) string {
	name := filepath.Base(path)
	return results.Fingerprint(append([]byte(string(o)+"\n"+name+"\n"), content...)) + " " + name
}

func readRecord(dir string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, recordName)) // there may be none
	return slices.DeleteFunc(
		strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n"),
		func(s string) bool { return s == "" },
	)
}

// recordWith returns a folder's record with some files that are about to be written.
// It still has what they replace, in case the writing is cut short.
func (o owner) recordWith(dir string, files map[string][]byte) []byte {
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

// owns reports whether a file that exists was written for o.
func (o owner) owns(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, _ := os.ReadFile(path) // what cannot be read is not ours
	return bytes.Contains(content, []byte(o.markOf(path))) ||
		slices.Contains(readRecord(filepath.Dir(path)), o.entryOf(path, content)) ||
		o == ofReport && isOfFormat2Report(path)
}

// isMarked reports whether a file has any mark of this program's.
func isMarked(path string) bool {
	content, _ := os.ReadFile(path)
	return bytes.Contains(content, []byte(markOpening))
}

// drawnName is the record that the reports of stored runs of formats 1 and 2 keep of their charts.
const drawnName = ".drawn"

// isOfFormat2Report lets such a run get a new report in its own folder.
func isOfFormat2Report(path string) bool {
	dir, name := filepath.Split(path)
	drawn, _ := os.ReadFile(filepath.Join(dir, drawnName))
	_, err := os.Stat(filepath.Join(dir, chartsFolder, drawnName))
	return slices.Contains(strings.Fields(string(drawn)), name) ||
		err == nil && (slices.Contains(reportFiles, name) || slices.Contains(changesFiles, name))
}
