package reports

import (
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// In code and in text, Markdown has escaped the bracket, so these find only real tags.
var (
	imageTag     = regexp.MustCompile(`(?i)<(?:img|source)\s(?:"[^"]*"|'[^']*'|[^>"'])*>`)
	tagAttribute = regexp.MustCompile(`([\w-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+)`)
)

// embedImages puts the author's own images into a page, so that it needs no other file.
// Each is taken from the first of some folders that has it.
func embedImages(page []byte, dirs ...string) ([]byte, error) {
	var errs []error
	embedded := imageTag.ReplaceAllFunc(page, func(tag []byte) []byte {
		return tagAttribute.ReplaceAllFunc(tag, func(attribute []byte) []byte {
			parts := tagAttribute.FindStringSubmatch(string(attribute))
			name, value := strings.ToLower(parts[1]), html.UnescapeString(strings.Trim(parts[2], `"'`))
			if name != "src" && name != "srcset" || strings.HasPrefix(value, "data:") {
				return attribute
			}
			candidates := []string{value}
			if name == "srcset" {
				candidates = strings.Split(value, ", ")
			}
			for i, candidate := range candidates {
				address, density := candidate, ""
				if name == "srcset" {
					address, density, _ = strings.Cut(strings.TrimSpace(candidate), " ")
				}
				data, err := dataAddress(address, dirs)
				candidates[i], errs = strings.TrimSpace(data+" "+density), append(errs, err)
			}
			return fmt.Appendf(nil, `%s="%s"`, name, html.EscapeString(strings.Join(candidates, ", ")))
		})
	})
	return embedded, errors.Join(errs...)
}

// dataAddress returns an address that holds the image itself. What a site serves keeps its address.
func dataAddress(address string, dirs []string) (string, error) {
	link, err := url.Parse(address)
	if err != nil { // such as 50%.png
		link = &url.URL{Path: address}
	}
	if link.Scheme != "" || link.Path == "" || strings.HasPrefix(address, "/") {
		return address, nil
	}
	for _, dir := range dirs {
		content, err := os.ReadFile(filepath.Join(dir, link.Path))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return "", err
		}
		// Only a picture or a film goes in, so that a mistyped name publishes no other file.
		kind := http.DetectContentType(content)
		if known, unsniffed := unsniffedImages[strings.ToLower(filepath.Ext(link.Path))]; unsniffed {
			kind = known
		}
		if !strings.HasPrefix(kind, "image/") && !strings.HasPrefix(kind, "video/") {
			return "", fmt.Errorf("the post shows %s, which is not an image", link.Path)
		}
		return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content), nil
	}
	return "", fmt.Errorf("the post shows the image %s, but there is no %s",
		link.Path, filepath.Join(dirs[0], link.Path))
}

// unsniffedImages are the formats that http.DetectContentType does not know.
var unsniffedImages = map[string]string{".svg": "image/svg+xml", ".avif": "image/avif"}

// imageLink is what opens an image of Markdown or HTML, or the definition of a reference, and then its address.
var imageLink = regexp.MustCompile(`(?m)(!\[[^\]\n]*\]\(|^ {0,3}\[[^\]\n]+\]: +|\bsrc(?:set)?=["']|\d[wx], +)` +
	`(?:<([^>\n]+)>|([^\s)"']+))`)

// relinkImages leads a Markdown post, which is written to another folder, to the images that lie by its template.
func relinkImages(markdown, templateDir, postDir string) string {
	return imageLink.ReplaceAllStringFunc(markdown, func(image string) string {
		parts := imageLink.FindStringSubmatch(image)
		address := parts[2] + parts[3]
		name, err := url.PathUnescape(address)
		isIn := func(dir string) bool { _, err := os.Stat(filepath.Join(dir, name)); return err == nil }
		way, wayErr := relativePath(postDir, templateDir)
		if err != nil || wayErr != nil || strings.HasPrefix(name, "/") || isIn(postDir) || !isIn(templateDir) {
			return image
		}
		relinked := (&url.URL{Path: way}).EscapedPath() + "/" + address
		return parts[1] + strings.Replace(image[len(parts[1]):], address, relinked, 1)
	})
}
