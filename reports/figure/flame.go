package figure

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

// call is a node of a flame graph.
type call struct {
	function string
	seconds  [2]float64
	work     map[results.Work]float64
	children map[string]*call
}

func (c *call) child(function string) *call {
	if c.children[function] == nil {
		c.children[function] = &call{function: function, work: map[results.Work]float64{}, children: map[string]*call{}}
	}
	return c.children[function]
}

// width makes room for whichever side spends more, at every level.
func (c *call) width() float64 {
	own, below := c.seconds, 0.0
	for _, name := range slices.Sorted(maps.Keys(c.children)) {
		child := c.children[name]
		own[0], own[1], below = own[0]-child.seconds[0], own[1]-child.seconds[1], below+child.width()
	}
	return below + max(own[0], own[1], 0)
}

func (c *call) levelsBelow() (levels int) {
	for _, child := range c.children {
		levels = max(levels, 1+child.levelsBelow())
	}
	return levels
}

// areUnlike reports whether a pair spends its time in functions of different names, which cannot be laid on each other.
func areUnlike(c analysis.Causes) bool {
	return len(c) == 2 && c[0].Name != c[1].Name &&
		(len(c[0].Functions) == 0 || len(c[1].Functions) == 0 || c[0].Functions[0].Name != c[1].Functions[0].Name)
}

// flameGraph lays the calls out.
type flameGraph struct {
	*chart.Chart
	causes analysis.Causes
	// overlaid is set if each box stands for both sides of a pair.
	overlaid         bool
	whole, narrowest float64
	deepest          int
}

// Flame charts the calls, each below its caller, as deep and as fine as a picture can show.
func Flame(c analysis.Causes) *chart.Chart { return flame(c, 16, 0.004) }

// WholeFlame is the same for a page on which a reader can zoom.
func WholeFlame(c analysis.Causes) *chart.Chart { return flame(c, math.MaxInt, 0.0002) }

func flame(c analysis.Causes, deepest int, narrowest float64) *chart.Chart {
	g := flameGraph{causes: c, overlaid: len(c) == 2 && !areUnlike(c), narrowest: narrowest, deepest: deepest}
	method := "A box hangs below its caller, and is as wide as its CPU time with all that it calls"
	if g.overlaid {
		method += ", on the slower side"
	} else if len(c) == 2 {
		method += "; both sides have one scale"
	}
	g.Chart = causesChart(c, method+". Recursion is folded.")
	root := &call{children: map[string]*call{}}
	for side, p := range c {
		for _, stack := range p.Stacks {
			at, frames := root, folded(stack.Frames)
			if areUnlike(c) {
				frames = append([]string{fmt.Sprint(side)}, frames...)
			}
			for _, function := range frames {
				at = at.child(function)
				at.seconds[side] += stack.Seconds
				at.work[stack.Work] += stack.Seconds
			}
		}
	}
	g.whole = root.width()
	g.place(root, 0, 0)
	return g.Chart
}

// folded takes each recursion out of a stack: a function that is called again stands where it first did.
func folded(stack []string) (frames []string) {
	for _, function := range stack {
		if i := slices.Index(frames, function); i >= 0 {
			frames = frames[:i]
		}
		frames = append(frames, function)
	}
	return frames
}

func (g flameGraph) place(parent *call, depth int, from float64) {
	for _, function := range slices.Sorted(maps.Keys(parent.children)) {
		node := parent.children[function]
		frame := g.frameOf(node, depth)
		frame.From, frame.To = from, from+node.width()/g.whole
		if from = frame.To; frame.To-frame.From < g.narrowest {
			continue
		}
		if depth == g.deepest {
			frame.Name = "… " + words.Count(1+node.levelsBelow(), "more level")
			frame.Label, frame.Style, frame.Meaning = frame.Name, chart.Quiet, ""
		}
		g.Frames = append(g.Frames, frame)
		if depth < g.deepest {
			g.place(node, depth+1, frame.From)
		}
	}
}

func (g flameGraph) frameOf(node *call, depth int) chart.Frame {
	old, now := node.seconds[0], node.seconds[1]
	frame := chart.Frame{Depth: depth, Function: node.function, Name: results.ShortName(node.function), Strength: 0.4}
	frame.Values = node.seconds[:len(g.causes)]
	if now > old {
		frame.Side = 1
	}
	if depth == 0 && areUnlike(g.causes) {
		frame.Function, frame.Name = "", g.causes.Sides()[frame.Side]
	}
	if !g.overlaid {
		// A box takes the colour of the work that most of its time goes to.
		kinds := slices.Sorted(maps.Keys(node.work))
		work := slices.MaxFunc(kinds, func(a, b results.Work) int { return cmp.Compare(node.work[a], node.work[b]) })
		if g.causes.IsOwn(node.function) || frame.Function == "" {
			work = results.OwnCode
		}
		frame.Label = frame.Name + "  " + analysis.Seconds(old+now)
		frame.Style, frame.Meaning = workStyle(work), string(work)
		return frame
	}
	frame.Label = frame.Name + "  " + analysis.Seconds(old) + " → " + analysis.Seconds(now)
	switch frame.Strength = math.Abs(now-old) / max(now, old); {
	case !g.causes.Differs(node.seconds):
		frame.Style, frame.Meaning, frame.Strength = chart.Neutral, "no clear change", 0
	case now < old:
		frame.Style, frame.Meaning = chart.Good, "time saved"
	default:
		frame.Style, frame.Meaning = chart.Bad, "time added"
	}
	return frame
}
