package owned

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

// everyFormat has a file of each kind of mark, and two with none.
func everyFormat(t *testing.T) map[string][]byte {
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	files := map[string][]byte{"a.png": picture.Bytes()}
	for _, name := range []string{"a.md", "a.html", "a.svg", "a.pdf", "a.csv", "pasted.md"} {
		files[name] = []byte("one\r\ntwo\n")
	}
	return files
}

func TestAnEditAnywhereKeepsAFileFromBeingReplaced(t *testing.T) {
	edits := map[string]func([]byte) []byte{
		"before": func(b []byte) []byte { return append([]byte("mine\n"), b...) },
		"within": func(b []byte) []byte { return append([]byte{b[0], b[1] + 1}, b[2:]...) },
		"after":  func(b []byte) []byte { return append(b, "mine\n"...) },
	}
	for name, content := range everyFormat(t) {
		for where, edit := range edits {
			f := &Folder{Owner: "post", Dir: t.TempDir(), Bare: []string{"pasted.md"}}
			path, files := filepath.Join(f.Dir, name), map[string][]byte{name: content}
			must(t, f.Write(files))
			must(t, f.Write(files))
			edited := edit(read(t, path))
			must(t, os.WriteFile(path, edited, 0o666))
			files["0.md"] = []byte("sorts first")
			err := f.Write(files)
			if err == nil || !strings.Contains(err.Error(), "--force") || !bytes.Equal(read(t, path), edited) {
				t.Errorf("%s, edited %s: %v", name, where, err)
			}
			if f.StateOf("0.md") != Absent {
				t.Errorf("%s, edited %s: a refused write left another file", name, where)
			}
			f.Force = true
			if err := f.Write(files); err != nil || f.StateOf(name) != Intact {
				t.Errorf("%s, edited %s, by force: %v", name, where, err)
			}
		}
	}
}

func TestMarksLeaveFilesUsable(t *testing.T) {
	f := &Folder{Owner: "post", Dir: t.TempDir(), Bare: []string{"pasted.md"}}
	files := everyFormat(t)
	must(t, f.Write(files))
	_, err := png.Decode(bytes.NewReader(read(t, filepath.Join(f.Dir, "a.png"))))
	must(t, err)
	for _, name := range []string{"a.csv", "pasted.md"} {
		if got := read(t, filepath.Join(f.Dir, name)); !bytes.Equal(got, files[name]) {
			t.Errorf("%s became %q", name, got)
		}
	}
}

func TestOtherLineEndsAreNoEdit(t *testing.T) {
	f := &Folder{Owner: "post", Dir: t.TempDir()}
	path := filepath.Join(f.Dir, "a.md")
	must(t, f.Write(map[string][]byte{"a.md": []byte("one\ntwo\n")}))
	must(t, os.WriteFile(path, bytes.ReplaceAll(read(t, path), []byte("\n"), []byte("\r\n")), 0o666))
	must(t, f.Check("a.md"))
}

func TestAFileBelongsToOneOwnerUnderOneName(t *testing.T) {
	f := &Folder{Owner: "post", Dir: t.TempDir()}
	must(t, f.Write(everyFormat(t)))
	must(t, os.WriteFile(filepath.Join(f.Dir, "copy.md"), read(t, filepath.Join(f.Dir, "a.md")), 0o666))
	if f.Check("copy.md") == nil {
		t.Error("a copy under another name may be replaced")
	}
	other := &Folder{Owner: "report", Dir: f.Dir}
	for name := range everyFormat(t) {
		if other.Check(name) == nil {
			t.Errorf("another owner may replace %s", name)
		}
	}
}

func TestNotEvenForceReplacesAnInput(t *testing.T) {
	f := &Folder{Owner: "report", Dir: t.TempDir(), Force: true}
	f.Inputs = []string{filepath.Join(f.Dir, "in.txt")}
	must(t, Put(f.Inputs[0], []byte("samples")))
	if err := f.Write(map[string][]byte{"in.txt": nil}); err == nil || string(read(t, f.Inputs[0])) != "samples" {
		t.Errorf("the input is lost: %v", err)
	}
}

func TestASweepTakesOnlyWhatIsStaleAndOurs(t *testing.T) {
	f := &Folder{Owner: "report", Dir: t.TempDir()}
	must(t, f.Write(map[string][]byte{"current.svg": nil, "stale.svg": nil, "edited.svg": nil}))
	edited := filepath.Join(f.Dir, "edited.svg")
	must(t, Put(edited, append([]byte("<g/>"), read(t, edited)...)))
	must(t, Put(filepath.Join(f.Dir, "foreign.svg"), []byte("<svg/>")))
	for _, editedIs := range []State{Edited, Absent} {
		must(t, f.Sweep("", []string{"current.svg"}))
		for name, want := range map[string]State{
			"current.svg": Intact, "stale.svg": Absent, "edited.svg": editedIs, "foreign.svg": Foreign,
		} {
			if got := f.StateOf(name); got != want {
				t.Errorf("with force %t, %s is in state %d, not %d", f.Force, name, got, want)
			}
		}
		f.Force = true
	}
}
