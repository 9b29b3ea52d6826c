package reports

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
)

// onScreen is a condition: the first element of a selector is in the window, and its text matches.
func onScreen(selector, pattern string) string {
	return fmt.Sprintf(`((e) => !!e && e.checkVisibility() && e.getBoundingClientRect().top > -1 &&
		e.getBoundingClientRect().top < innerHeight && /%s/.test(e.innerText))(document.querySelector(%q))`, pattern, selector)
}

func TestTheSearchFindsAndMarks(test *testing.T) {
	t, dir := openBrowser(test), out(test)
	report(test, load(test, "hardest.*dp-|Elevator.*random.*iterative"), dir, "svg")
	t.open(dir, 1280, 800)
	for query, heading := range map[string]string{
		"magic Elevator":  "Magic elevator",
		"dp-map/y=100-16": "Number conversion",
		"BenchmarkConvert/workload=hardest/variant=dp-map/y=1000-8   \t  100\t  52.5 ns/op": "Number conversion",
	} {
		t.expect(fmt.Sprintf(`filter.value = %q, filter.dispatchEvent(new Event("input")), true`, query))
		t.expect(fmt.Sprintf(`all("article:not([hidden]) > h2").map((h) => h.innerText).join() === %q`, heading))
		t.expect(
			`((box) => box.top >= 0 && box.bottom <= innerHeight && box.width > 0)([...CSS.highlights.get("found")][0].getBoundingClientRect())`,
		)
	}
	t.expect(`location.hash = document.querySelector("section[hidden]").id, true`)
	t.expect(`filter.value === "" && ` + onScreen("section:target", "."))
}

func TestTheSearchTellsMachinesAndProcessorCountsApart(test *testing.T) {
	t, dir := openBrowser(test), out(test)
	text := ""
	for _, cpu := range []string{"Xeon", "Apple M2"} {
		text += "cpu: " + cpu + "\n"
		for _, procs := range []string{"-16", "", "-4"} {
			for i, name := range []string{"a/n=1", "a/n=10", "b/n=1", "b/n=10"} {
				text += fmt.Sprintf("BenchmarkFind/impl=%s%s 1 %d ns/op\n", name, procs, i+1)
			}
		}
	}
	report(test, parse(test, text), dir, "svg")
	t.open(dir, 375, 667)
	const found = "section:not([hidden]) "
	for query, heading := range map[string]string{
		"BenchmarkFind/impl=b/n=1 xeon": `procs=1\b.*Xeon|Xeon.*procs=1\b`,
		"m2 procs=1":                    `procs=1\b.*M2|M2.*procs=1\b`,
		"cpu: Apple M2 BenchmarkFind/impl=b/n=1-4 1 3 ns/op": `procs=4.*M2|M2.*procs=4`,
	} {
		t.expect(fmt.Sprintf(`filter.value = %q, filter.dispatchEvent(new Event("input")), true`, query))
		t.expect(`all("` + found + `").length === 1 && ` + onScreen(found+"h3", heading))
	}
	t.do(chromedp.Click(chromedp.CSS(found + ".tabs button:nth-child(2)")))
	t.load(chromedp.Reload())
	t.expect(`all("` + found + `").length === 1 && ` + onScreen(found+"figure:nth-of-type(2) .narrow", "."))
}

// comparison is a run in which each case takes so many times as long in the tree.
func comparison(t *testing.T, factors ...float64) []*results.File {
	text := "# puzzlebench procs=1\n"
	for round := range 12 {
		for i, factor := range factors {
			noise := 1 + float64(round%3)/500
			text += fmt.Sprintf(
				"# round %d\nbuild: main\nBenchmarkC%d 9 %g ns/op 0 B/op\nbuild: "+
					"tree\nBenchmarkC%[2]d 9 %[4]g ns/op %[5]d B/op\n",
				round*len(
					factors,
				)+i+1,
				i,
				100*noise,
				100*factor*noise*(1+float64(round%4)/900),
				64*max(int(factor)-1, 0),
			)
		}
	}
	files := parse(t, text)
	files[0].Run = &results.Run{Format: 3, Builds: []results.Build{{Name: "main", Commit: "abc"}, {Name: "tree"}}}
	files[0].Run.Layouts = 16
	return files
}

func TestAComparisonOpensWithItsDirection(test *testing.T) {
	t := openBrowser(test)
	for direction, factors := range map[string][]float64{
		"tree is slower and allocates more":                    {2},
		"is slower in 1 of 3 cases, is faster in 1 of 3 cases": {0.5, 2, 1},
	} {
		dir := out(test)
		changes := report(test, comparison(test, factors...), dir, "svg")["out/changes.md"]
		if !strings.Contains(changes, "| 100 ns | 201 ns |") || !strings.Contains(changes, "over 1 code layout") ||
			len(factors) > 1 && !strings.Contains(changes, "| C2 | 100 ns | 100 ns |") {
			t.Errorf("changes.md is\n%s", changes)
		}
		t.open(dir, 375, 667)
		t.expect(onScreen(".verdict", direction) + " && " + onScreen(".card li", `100 ns → 201 ns.*0 B → 64 B`))
		t.expect(`all("section td").some((td) => /^(worse|slower)/.test(td.innerText) &&
			td.getBoundingClientRect().right <= innerWidth)`)
		t.expect(`navigator.clipboard.writeText = async (text) => { window.copied = text }, true`)
		t.do(chromedp.Click(chromedp.CSS("header [data-action=copy]")))
		t.expect(`window.copied?.includes("| Case | Old | New |")`)
	}
}

// manyFunctions is a profile of a chain of calls, deeper than a picture shows, in which every function has a cost.
func manyFunctions(name string) *results.Profile {
	p := &results.Profile{Key: results.Key{Name: name}, Seconds: 1e-3, Sample: 1e-7}
	var chain []string
	for i := range 30 {
		chain = append(chain, fmt.Sprint("p.", name, i))
		line := results.Line{
			Number:  i + 1,
			Text:    fmt.Sprint("work(", i, ")"),
			Seconds: float64(i+1) * 2e-6,
			Bytes:   float64(30 - i),
		}
		line.Assembly = []results.Instruction{{Text: "ADDQ AX, BX", Seconds: line.Seconds}}
		p.Functions = append(
			[]results.Function{{Name: chain[i], File: "p.go", Lines: []results.Line{line}}},
			p.Functions...)
		p.Stacks = append(
			p.Stacks,
			results.Stack{Frames: chain[: i+1 : i+1], Work: results.OwnCode, Seconds: line.Seconds / 2},
			results.Stack{
				Frames:  append(chain[:i+1:i+1], "runtime.memmove"),
				Work:    results.Copying,
				Seconds: line.Seconds / 2,
			},
		)
	}
	return p
}

func TestAProfileCanBeExplored(test *testing.T) {
	t, dir := openBrowser(test), out(test)
	pair := analysis.Causes{manyFunctions("a"), manyFunctions("b")}
	if _, err := Causes(pair, nil, dir, Options{Formats: []string{"svg"}}); err != nil {
		t.Fatal(err)
	}
	faults := t.watch()
	t.open(dir, 1280, 800)
	t.expect(
		onScreen(".costliest a", `work\(29\)`) + ` && document.querySelector(".costliest").innerText.includes("30 B")`,
	)
	t.expect(
		`graph.clientWidth > 1100 && frames.filter((f) => f.depth === 0).length === 2 && frames.some((f) => f.depth > 30)`,
	)
	// Every corner of a box answers for that box.
	t.expect(`frames.filter((f) => f.box.clientWidth > 8).every(({ box }) => {
		box.scrollIntoView({ block: "center" });
		const r = box.getBoundingClientRect();
		return document.elementFromPoint(r.left + 2, r.top + 2) === box && document.elementFromPoint(r.right - 2, r.bottom - 2) === box })`)
	t.do(chromedp.Click(chromedp.CSS(`.flame [data-name="p.a27"]`)))
	t.expect(`document.activeElement.clientWidth === graph.clientWidth && !zoomOut.disabled`)
	t.do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.ArrowRight))
	t.expect(`document.activeElement.dataset.name === "runtime.memmove"`)
	t.do(chromedp.KeyEvent(kb.Escape))
	t.expect(`zoomOut.disabled && frames.every((f) => !f.box.hidden)`)
	t.do(chromedp.KeyEvent(kb.ArrowUp), chromedp.KeyEvent(kb.ArrowUp), chromedp.KeyEvent("s"))
	t.expect(onScreen("details:target", `p.a26`))
	t.expect(`scrollTo(0, 0), true`)
	t.do(chromedp.KeyEvent("S")) // the address stays the same, and the focus has left the graph
	t.expect(onScreen("details:target", `p.a26`))
	t.expect(`!document.querySelector(".assembly").checkVisibility()`)
	t.do(chromedp.Click(chromedp.CSS("#assembly")))
	t.expect(`/60 µs.*ADDQ/s.test(document.querySelector(".listing tr + .assembly").innerText)`)
	t.expect(`document.querySelector("#flame [data-action=csv]").dataset.text.includes("a;p.a0;p.a1,") &&
		document.querySelector("#flame svg").textContent.includes("more levels")`)
	t.do(chromedp.EmulateViewport(375, 700))
	t.expect(`document.documentElement.scrollWidth <= 375`)
	t.load(chromedp.Reload())
	// A touch must not move the graph before its click comes.
	t.expect(`(() => { const top = graph.offsetTop; select(frames.at(-1)); return graph.offsetTop === top })()`)
	if found := faults(); len(found) > 0 {
		t.Errorf("the page logged or requested %q", found)
	}
}

func TestAFrameOfTheOldCodeLeadsToTheOldSource(test *testing.T) {
	t, dir := openBrowser(test), out(test)
	old, now := manyFunctions("a"), manyFunctions("a")
	old.Build, now.Build = "main", "tree"
	now.Stacks = slices.DeleteFunc(now.Stacks, func(s results.Stack) bool { return s.Work == results.Copying })
	if _, err := Causes(analysis.Causes{old, now}, nil, dir, Options{Formats: []string{"svg"}}); err != nil {
		t.Fatal(err)
	}
	t.open(dir, 1280, 800)
	t.expect(onScreen("h1 + p", "a in main and tree"))
	t.expect(`select(frames.findLast((f) => f.box.dataset.name === "runtime.memmove")), true`)
	t.expect(`all(".to-source:not([hidden])").map((a) => a.innerText).join() === "Source in main"`)
	t.do(chromedp.KeyEvent("s"))
	t.expect(`document.querySelector("details:target")?.parentNode.firstElementChild.innerText === "main"`)
}
