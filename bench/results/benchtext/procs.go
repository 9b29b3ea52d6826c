package benchtext

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
)

// finishNames splits the processor count off every name and applies the filter to what is left.
func (r *reader) finishNames() {
	const examples = 200
	var unselected []string
	for _, cells := range r.cells {
		split := procsSplitter(slices.Collect(maps.Keys(cells)), r.log.procs)
		for printed, cell := range cells {
			name, procs := split(printed)
			if declared := cmp.Or(r.log.declared[printed], r.log.procs); declared > 0 {
				if stem, found := strings.CutSuffix(printed, procsSuffix(declared)); found {
					name, procs = stem, declared
				}
			}
			if cell != nil {
				cell.Name, cell.Procs = name, procs
			}
			if r.filter != nil && !r.filter.MatchString(name) {
				unselected = append(unselected, name)
			}
		}
	}
	slices.Sort(unselected)
	unselected = slices.Compact(unselected)
	r.file.Unselected = unselected[:min(len(unselected), examples)]
	r.file.Cells = slices.DeleteFunc(r.file.Cells, func(cell *results.Cell) bool {
		left := r.filter != nil && !r.filter.MatchString(cell.Name)
		if left && len(cell.Control.Values) > 0 {
			r.file.UnselectedControls = append(r.file.UnselectedControls, cell)
		}
		return left
	})
}

// signed matches a name that ends in a negative number, or else in an empty value and the processor count.
var signed = regexp.MustCompile(`^(.*[=/])-(\d+)$`)

// cutSuffixNumber splits "len-64" into "len" and 64. The number is 0 if there is none, or if the dash is its sign.
func cutSuffixNumber(name string) (stem string, number int) {
	dash := strings.LastIndexByte(name, '-')
	number, err := strconv.Atoi(name[dash+1:])
	if dash < 0 || strings.HasSuffix(name[:dash], "=") || strings.HasSuffix(name[:dash], "/") || err != nil ||
		number <= 0 ||
		strconv.Itoa(number) != name[dash+1:] {
		return name, 0
	}
	return name[:dash], number
}

// procsSplitter decides for the names of one run which trailing numbers are
// GOMAXPROCS. Go prints none for 1, so "/len-64" alone could mean either; the
// other names settle it. known is the count if the run recorded it, or else 0.
func procsSplitter(names []string, known int) func(string) (name string, procs int) {
	const mostProcs = 1024
	stems := map[string]bool{}
	for _, name := range names {
		if stem, number := cutSuffixNumber(name); number > 1 {
			stems[stem] = true
		}
	}
	// A name with no suffix shows that some ran on one processor, and then a suffix needs other evidence.
	// certain holds numbers that end a name where they can be nothing else.
	certain := map[int]bool{}
	singleProcessor, counts, allSizeWords := known == 1, map[int]bool{}, true
	for _, name := range names {
		stem, number := cutSuffixNumber(name)
		_, inner := cutSuffixNumber(stem)
		switch {
		case stems[name], signed.MatchString(name): // the -cpu 1 member of a sweep, or what only the others can settle
		case number <= 1 || number > mostProcs:
			singleProcessor = true
		default:
			counts[number] = true
			allSizeWords = allSizeWords && endsInSizeWord(stem)
			certain[number] = certain[number] || inner > 0 && endsInSizeWord(strings.TrimRight(stem, "-0123456789")) ||
				!strings.Contains(stem, "/")
		}
	}
	return func(name string) (string, int) {
		stem, number := cutSuffixNumber(name)
		_, inner := cutSuffixNumber(stem)
		if found := signed.FindStringSubmatch(name); found != nil && !singleProcessor {
			if count, _ := strconv.Atoi(found[2]); counts[count] {
				return found[1], count
			}
		}
		// Each case below gives way to those above it: what the run recorded, what
		// a name can only mean, what the other names show, and last the usual meaning.
		switch {
		case number <= 1 || known == 1:
			return name, 1
		case known > 1, !strings.Contains(stem, "/"), inner > 0 && certain[number]:
			return stem, number
		case stems[name], number > mostProcs:
			return name, 1
		case endsInSizeWord(stem) && (singleProcessor || len(counts) > 1 || allSizeWords),
			singleProcessor && !certain[number]:
			return name, 1
		default:
			return stem, number
		}
	}
}

func endsInSizeWord(stem string) bool {
	last := stem[strings.LastIndexAny(stem, "/_-")+1:]
	return !strings.Contains(last, "=") && naming.IsSizeWord(last)
}
