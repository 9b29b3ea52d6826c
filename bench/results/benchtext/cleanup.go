package benchtext

import (
	"regexp"
	"strings"
	"unicode"

	"puzzlebench/bench/results"
)

const number = `[-+]?(?:[\d.]+(?:[eE][-+]?\d+)?|NaN|Inf)`

var (
	colourCode = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)
	// decoration is what Markdown, a Go comment or a CI log puts before a line.
	decoration = regexp.MustCompile("^(?:[\\s>|`]|//|[-*+]\\s|\\*\\*|\\d+\\.\\s|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z\\s)+")
	caseName   = regexp.MustCompile(`^Benchmark(?:[^\s\p{Ll}]\S*)?(?:\s|$)`)
	// measurements is an iteration count and its values. Anything may follow, and laterValue finds those among it.
	measurements = regexp.MustCompile(`^\s*(-?\d+(?:\s+` + number + `\s+[^-+\s\d]\S*)+)(\s.*)?$`)
	laterValue   = regexp.MustCompile(`\s` + number + `\s+\pL\S*/(?:op|s)\b`)
	// lateMeasurements finds them after whatever the benchmark printed in between.
	lateMeasurements = regexp.MustCompile(
		`(?:^|\s)(\d+\s+` + number + `\s+\S+/op(?:\s+` + number + `\s+[^\s\d]\S*)*)\s*$`,
	)
	resultLike = regexp.MustCompile(`Benchmark\S*[\s,;"|]+\d[\d,.]*[\s,;"|]+[-\d]|\d[\s"]*(?:ns|B|allocs)/op`)
	// comparison is a line of what benchcmp or benchstat print, and logged what a log puts before go test's own lines.
	comparison = regexp.MustCompile(`^(?:benchmark|name)\s.*\s(?:delta|speedup|time/op)$|│|\d\S* ± *[\d∞]|` +
		`^Benchmark\S*(?:\s+[\d.]+){2}\s+(?:[-+](?:[\d.]+|Inf)%|[\d.]+x|~)$`)
	logged  = regexp.MustCompile(`^(.*?[\s|\]>:])(?:(?:goos|goarch|pkg): \S+$|Benchmark\S*\s+\d+\s.*/op)`)
	varying = regexp.MustCompile(`\s*\d+\s*|\s+`)
	// ending closes the results of a package.
	ending  = regexp.MustCompile(`^(?:ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\(cached\))`)
	failure = regexp.MustCompile(`^(?:--- FAIL|FAIL(?:\s|$)|panic: |fatal error: |signal: |\*\*\* Test killed)`)
)

// undecorate strips what surrounds a line of output when it is pasted somewhere.
func undecorate(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCode.ReplaceAllString(text, "")
	}
	text = results.Printable(text)
	prefix := decoration.FindString(text)
	text = text[len(prefix):]
	if strings.Contains(prefix, "|") || strings.HasPrefix(text, "Benchmark") && strings.Contains(text, " | ") {
		text = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, `\|`, "\x00"), "|", " "), "\x00", "|")
	}
	for _, mark := range []string{"`", "**"} {
		if strings.Contains(prefix, mark) || mark == "**" && strings.HasPrefix(text, "Benchmark") {
			text = strings.ReplaceAll(text, mark, "")
		}
	}
	return text
}

// withoutPrefix takes off what a log puts before every line. It learns that from the lines that only go test prints,
// so that the others, such as those that name a package or a failure, are not lost.
func (s *stream) withoutPrefix(text string) string {
	if s.prefix != nil && s.prefix.MatchString(text) {
		return undecorate(text[len(s.prefix.FindString(text)):])
	}
	found := logged.FindStringSubmatch(text)
	if found == nil || strings.Contains(found[1], ".go:") || strings.ContainsAny(text[:1], "+-") ||
		strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "Benchmark") {
		return text
	}
	s.prefix, _ = regexp.Compile("^" + varying.ReplaceAllLiteralString(regexp.QuoteMeta(found[1]), `[\s\d]+?`) + `\s*`)
	return text[len(found[1]):]
}

// splitResult finds a benchmark's name in a line, and what follows it.
// Text before the name is output that lacked a line end.
func splitResult(text string) (name, rest string, found bool) {
	start := strings.Index(text, "Benchmark")
	if start < 0 {
		return "", "", false
	}
	name = strings.TrimSpace(caseName.FindString(text[start:]))
	rest = text[start+len(name):]
	if start > 0 {
		// Commented-out results and the two sides of a diff must not be pooled with the rest.
		setAside := strings.ContainsAny(text[:1], "#+-")
		found = name != "" && !setAside && measurements.MatchString(rest) && strings.Contains(rest, "/op")
		return name, rest, found
	}
	return name, rest, name != ""
}

// findMeasurements returns the count and values that end a result, if text holds them.
func findMeasurements(text string) string {
	if match := measurements.FindStringSubmatch(text); match != nil {
		return match[1] + strings.Join(laterValue.FindAllString(match[2], -1), "")
	}
	return findLateMeasurements(text)
}

func findLateMeasurements(text string) string {
	if !strings.Contains(text, "/op") {
		return ""
	}
	at := lateMeasurements.FindStringSubmatchIndex(text)
	if at == nil {
		return ""
	}
	// Digits alone before the match are not a log but a number with separators, as in "100 1 234 ns/op".
	before := strings.TrimSpace(text[:at[2]])
	if before != "" && !strings.ContainsFunc(before, unicode.IsLetter) || strings.Contains(before, "/op") {
		return ""
	}
	return text[at[2]:at[3]]
}

var (
	groupedNumber = regexp.MustCompile(`^\d{1,3}(,\d{3})+(\.\d+)?$`)
	commaNumber   = regexp.MustCompile(`^\d+,\d+$`)
	// uncounted is values with no iteration count before them, as in many tables.
	uncounted = regexp.MustCompile(`^\s*` + number + `\s+\S+/op(?:\s|$)`)
)

// plainNumbers takes thousands separators out of what follows a name, and gives it a count of 1 if it has none.
// A comma may also be a decimal mark. Where neither its own number nor an earlier one tells, it is returned as a doubt.
func plainNumbers(rest string, thousands *bool) (plain, doubt string) {
	fields := strings.Fields(rest)
	for i, field := range fields {
		unit := ""
		if i+1 < len(fields) {
			unit = fields[i+1]
		}
		whole := unit == "B/op" || unit == "allocs/op" || i == 0 && startsWithDigit(unit)
		*thousands = *thousands || groupedNumber.MatchString(field) && (whole || !commaNumber.MatchString(field))
	}
	for i, field := range fields {
		if *thousands && groupedNumber.MatchString(field) {
			fields[i] = strings.ReplaceAll(field, ",", "")
		} else if commaNumber.MatchString(field) && doubt == "" {
			doubt = field
		}
	}
	plain = strings.Join(fields, " ")
	if uncounted.MatchString(plain) {
		plain = "1 " + plain
	}
	return plain, doubt
}
