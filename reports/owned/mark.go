package owned

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// Owner is what a file was written for: a kind of output, or one post.
type Owner string

const markOpening = "Written by puzzlebench, mark "

// signature covers the file's name too, so that a copy which somebody keeps under another name is theirs.
func (o Owner) signature(path string) string {
	return markOpening + results.Fingerprint([]byte(string(o)+"\n"+filepath.Base(path)))
}

// mark is the signature and the content's fingerprint, as a comment of the file's format.
// It is nil for a format that has no comments.
func (o Owner) mark(path string, content []byte) []byte {
	text := o.signature(path) + " " + results.Fingerprint(content)
	switch extension(path) {
	case ".md", ".markdown":
		return fmt.Appendf(nil, "\n\n<!-- %s -->\n", text)
	case ".html", ".htm", ".svg":
		return fmt.Appendf(nil, "\n<!-- %s -->\n", text)
	case ".pdf":
		return fmt.Appendf(nil, "\n%% %s\n", text)
	case ".png":
		const typeBytes = 4
		text = "tEXtSoftware\x00" + text
		chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(text)-typeBytes)), text...)
		return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte(text)))
	default:
		return nil
	}
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// pngHeader is the length of what must come first in a PNG. Its mark follows that, and any other file's comes last.
const pngHeader = 33

func (o Owner) marked(path string, content []byte) []byte {
	if extension(path) == ".png" {
		return slices.Concat(content[:pngHeader], o.mark(path, content), content[pngHeader:])
	}
	content = bytes.TrimRight(content, "\r\n")
	return slices.Concat(content, o.mark(path, content))
}

// isIntact reports whether a marked file is still as it was written.
func (o Owner) isIntact(path string, content []byte) bool {
	length, at := len(o.mark(path, nil)), pngHeader
	if extension(path) != ".png" {
		// A checkout may change the ends of lines, which is no edit.
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
		at = len(content) - length
	}
	if at < 0 || at+length > len(content) {
		return false
	}
	return bytes.Equal(content[at:at+length], o.mark(path, slices.Concat(content[:at], content[at+length:])))
}
