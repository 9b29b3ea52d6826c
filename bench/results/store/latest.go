package store

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Latest is the path of a link to the newest of the run folders beside it. Where there can be no symbolic link, as
// for most users of Windows, it is a signpost: a folder with the run's name in a file, and a page that leads on.
type Latest string

const signpostName = ".leads-to"

// symlink is replaced by tests.
var symlink = os.Symlink

// Name is that of the folder that it leads to, or "".
func (l Latest) Name() string {
	name, err := os.Readlink(string(l))
	if err != nil {
		text, _ := os.ReadFile(filepath.Join(string(l), signpostName))
		name = strings.TrimSpace(string(text))
	}
	if !filepath.IsLocal(name) {
		return ""
	}
	return name
}

// Follow returns the folder that a path leads to, which for most is the path itself.
func Follow(path string) string {
	if name := Latest(path).Name(); name != "" {
		return filepath.Join(filepath.Dir(filepath.Clean(path)), name)
	}
	return path
}

// LeadTo points it at a folder, or removes it if name is empty.
func (l Latest) LeadTo(name string) error {
	path := string(l)
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink == 0 {
		if l.Name() == "" {
			return fmt.Errorf("%s is not a link", path)
		}
		_, _ = os.Remove(filepath.Join(path, signpostName)), os.Remove(filepath.Join(path, "index.html"))
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Wine says that it has made a link, and makes none.
	if name == "" || symlink(name, path) == nil && l.Name() == name {
		return nil
	}
	address := html.EscapeString("../" + url.PathEscape(name) + "/index.html")
	page := fmt.Sprintf(
		`<!doctype html><meta http-equiv="refresh" content="0; url=%s"><a href="%[1]s">The latest run</a>`,
		address,
	)
	return errors.Join(
		os.Mkdir(path, 0o777),
		os.WriteFile(filepath.Join(path, signpostName), []byte(name+"\n"), 0o666),
		os.WriteFile(filepath.Join(path, "index.html"), []byte(page+"\n"), 0o666),
	)
}
