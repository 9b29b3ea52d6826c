package password

import (
	"fmt"
	"slices"
	"strings"
)

// Path spells out one shortest way, such as "3733 → 3739 → 3779 → 8779".
func Path(in Input) (string, error) {
	parent := traceSearch(in).parent
	if parent[in.to] == 0 {
		return "", nil
	}
	passwords := []string{fmt.Sprint(in.to)}
	for v := in.to; v != in.from; v = parent[v] {
		passwords = append(passwords, fmt.Sprint(parent[v]))
	}
	slices.Reverse(passwords)
	return strings.Join(passwords, " → "), nil
}
