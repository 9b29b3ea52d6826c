// Package starter writes the folder that "puzzlebench new" gives: a small problem that works, and a post about it.
package starter

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

//go:embed problem.go.txt post.md.tmpl
var files embed.FS

// Write makes the folder, with a go.mod unless it lies in a module, and returns the paths that it wrote.
func Write(dir string) (paths []string, _ error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	name := strings.ToLower(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return r
	}, filepath.Base(absolute)))
	if !token.IsIdentifier(name) || name == "main" {
		return nil, fmt.Errorf("%q cannot name a Go package; choose one such as dedupe", filepath.Base(absolute))
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is there already; choose a new name", dir)
	}
	code, _ := files.ReadFile("problem.go.txt") // both are embedded
	post, _ := files.ReadFile("post.md.tmpl")
	texts := [][2]string{
		{name + ".go", string(bytes.ReplaceAll(code, []byte("NAME"), []byte(name)))},
		{
			"post.md.tmpl",
			strings.NewReplacer("NAME", strings.ToUpper(name[:1])+name[1:], "LOWER", name).Replace(string(post)),
		},
	}
	if !inModule(absolute) {
		texts = append(texts, [2]string{"go.mod", "module " + name + ".example\n\ngo 1.23\n"})
	}
	err = os.MkdirAll(dir, 0o777)
	for i := 0; err == nil && i < len(texts); i++ {
		paths = append(paths, filepath.Join(dir, texts[i][0]))
		err = os.WriteFile(paths[i], []byte(texts[i][1]), 0o666)
	}
	return paths, err
}

func inModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil || filepath.Dir(dir) != dir && inModule(filepath.Dir(dir))
}
