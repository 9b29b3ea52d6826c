package naming

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the few names most like a mistyped one, the likeliest first.
func Nearest(typed string, names []string) []string {
	const most, longest = 3, 300
	typed = strings.ToLower(typed[:min(len(typed), longest)])
	distances := make(map[string]int, len(names))
	for _, name := range names {
		lower := strings.ToLower(name)
		distances[name] = levenshtein.ComputeDistance(typed, lower)
		if !strings.Contains(lower, typed) {
			distances[name] += longest // a name that holds what was typed comes before any that does not
		}
	}
	nearest := slices.Compact(slices.Sorted(slices.Values(names)))
	slices.SortStableFunc(nearest, func(a, b string) int { return distances[a] - distances[b] })
	return nearest[:min(len(nearest), most)]
}

// Unknown is the error for a mistyped name.
func Unknown(what, typed string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("there is no %s %q, nor any other", what, typed)
	}
	return fmt.Errorf("there is no %s %q; the nearest are %s",
		what, typed, strings.Join(Nearest(typed, names), ", "))
}
