package analysis

import (
	"maps"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/reports/words"
)

func (g *Group) noteSize(p naming.Placement) {
	g.Scale = max(g.Scale, p.Scale) // 512 beside 1kB is bytes too
	if p.Scale == naming.Number && strings.EqualFold(p.SizeKey, "bytes") {
		g.Scale = max(g.Scale, naming.Bytes)
	}
	if p.Scale == naming.Words || p.Scale == naming.Area {
		g.sizeNames[p.Size] = p.SizeText
	}
}

// SizeNames returns the sizes that were not written as one number. It is empty for most groups.
func (g *Group) SizeNames() map[float64]string { return g.sizeNames }

// SizeUnit is the benchmark unit that writes sizes as they were meant, or "" for plain numbers.
func (g *Group) SizeUnit() string {
	return map[naming.Scale]string{naming.Bytes: "B", naming.Seconds: "sec", naming.Percent: "%"}[g.Scale]
}

// SizeLabel names the size for an axis.
func (g *Group) SizeLabel() string {
	switch {
	case g.Problem != nil:
		return g.Problem.SizeLabel
	case g.Scale == naming.Words && isPosition(g.SizeKey):
		return "size"
	default:
		return g.SizeKey
	}
}

// Where names a size, as in "y = 1,000".
func (g *Group) Where(x float64) string {
	switch name, named := g.sizeNames[x]; {
	case named:
		return g.SizeLabel() + " = " + name
	case g.Scale == naming.Percent:
		return g.SizeKey + " = " + words.Exact(x) + "%"
	case g.SizeUnit() != "":
		return g.SizeKey + " = " + words.Tick(x, g.SizeUnit())
	case g.Problem != nil && g.SizeKey == g.Problem.Element+"s" && x == 1:
		return "1 " + g.Problem.Element
	case g.Problem != nil && strings.HasSuffix(g.SizeKey, "s") && x != 1: // its key is a plural noun
		return words.Exact(x) + " " + g.SizeKey
	default:
		return g.SizeKey + " = " + words.Exact(x)
	}
}

// CountsWork reports whether a size is an amount of work, so that a time per element and a growth mean something.
func (g *Group) CountsWork() bool {
	negative := slices.ContainsFunc(g.Series, func(s *Series) bool { return len(s.Points) > 0 && s.Points[0].Size < 0 })
	return g.SizeKey != "" && g.Scale != naming.Words && g.Scale != naming.Percent && !negative
}

// IsLinear reports whether sizes belong on a linear axis: they are evenly spaced, or are no amounts at all.
func (g *Group) IsLinear(sizes []float64) bool {
	if g.Problem != nil {
		return g.Problem.SizeIsExponent
	}
	even := len(sizes) > 2
	for i := 2; i < len(sizes); i++ {
		even = even && math.Abs((sizes[i]-sizes[i-1])/(sizes[1]-sizes[0])-1) < 1e-6
	}
	return even || !g.CountsWork()
}

// spaceWords sets sizes that are only words one step apart.
func (g *Group) spaceWords() {
	if g.Scale != naming.Words {
		return
	}
	order, names := slices.Sorted(maps.Keys(g.sizeNames)), map[float64]string{}
	for _, s := range g.Series {
		for _, p := range slices.Concat(s.Points, s.Missing) {
			place := float64(slices.Index(order, p.Size) + 1)
			names[place] = g.sizeNames[p.Size]
			p.Size, p.X = place, place
		}
	}
	g.sizeNames = names
}
