package benchtext

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one input, far above real use.
const (
	MaxInputBytes = 1 << 30
	maxLineBytes  = 4 << 20
	maxCases      = 50_000
)

// ErrTooLarge is the error for an input past [MaxInputBytes].
var ErrTooLarge = errors.New(
	"is over the limit of 1 GiB; cut it down first (grep), and use --filter to narrow the cases",
)

// line is one line of benchmark output with its wrapping undone.
type line struct {
	text   []byte // valid only during the call
	number int
	stream string // the package, in "go test -json" output, where packages may interleave
	ended  bool   // false for a last line with no line end
}

// eachLine decodes r and hands over its lines, unwrapping those of "go test -json".
func eachLine(r io.Reader, handle func(line) error) error {
	scanner := bufio.NewScanner(Decode(r))
	scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	ended, number, size := true, 0, 0
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, text := cutLine(data, atEOF)
		ended, size = advance > len(text), size+advance
		return advance, text, nil
	})
	unfinished := map[string][]byte{}
	for scanner.Scan() {
		number++
		if size > MaxInputBytes {
			return ErrTooLarge
		}
		text := bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff")) // joined files have a BOM each
		var event struct{ Action, Package, Output string }
		if !isJSON(text) || json.Unmarshal(text, &event) != nil || event.Action == "" {
			if err := handle(line{text, number, "", ended}); err != nil {
				return err
			}
			continue
		}
		// One result is often split over two events.
		rest := append(unfinished[event.Package], event.Output...)
		for bytes.IndexByte(rest, '\n') >= 0 {
			text, rest, _ = bytes.Cut(rest, []byte("\n"))
			if err := handle(line{bytes.TrimSuffix(text, []byte("\r")), number, event.Package, true}); err != nil {
				return err
			}
		}
		unfinished[event.Package] = rest
		if len(rest) > maxLineBytes {
			return lineTooLong(number)
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return lineTooLong(number + 1)
	}
	for _, stream := range slices.Sorted(maps.Keys(unfinished)) {
		if err := handle(line{unfinished[stream], number, stream, false}); err != nil {
			return err
		}
	}
	return scanner.Err()
}

func lineTooLong(number int) error {
	return fmt.Errorf("line %d is over the limit of 4 MiB; remove it (--filter narrows cases, not lines)", number)
}

func isJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(text, " \t"), []byte("{")) }

// cutLine ends a line at LF, CRLF or a lone CR.
func cutLine(data []byte, atEOF bool) (advance int, text []byte) {
	end := bytes.IndexByte(data, '\n')
	searched := data
	if end >= 0 {
		searched = data[:end]
	}
	if cr := bytes.IndexByte(searched, '\r'); cr >= 0 {
		after := len(data) - len(bytes.TrimLeft(data[cr:], "\r")) // converting twice leaves CR CR LF
		switch {
		case after == end:
			return end + 1, data[:cr]
		case after < len(data) || atEOF:
			return cr + 1, data[:cr]
		default:
			return 0, nil
		}
	}
	if end >= 0 {
		return end + 1, data[:end]
	}
	if atEOF && len(data) > 0 {
		return len(data), data
	}
	return 0, nil
}

// Decode gives UTF-8 for text that opens with a byte order mark, and leaves other text as it is.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }
