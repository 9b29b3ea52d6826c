package reports

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type tab struct {
	*testing.T
	ctx context.Context
}

// openBrowser skips the test where there is no browser, unless PUZZLEBENCH_BROWSER names one.
func openBrowser(t *testing.T) tab {
	path := os.Getenv("PUZZLEBENCH_BROWSER")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if found, err := exec.LookPath(name); path == "" && err == nil {
			path = found
		}
	}
	if path == "" {
		t.Skip("index.html was not tested: no Chromium on PATH, and PUZZLEBENCH_BROWSER names none")
	}
	options := append(
		chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, timeout := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); release(); timeout() })
	return tab{t, ctx}
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// expect waits for a condition in the page. It goes on through errors, since the page may be loading.
func (t tab) expect(condition string) {
	t.Helper()
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		holds, err := chromedp.Run(t.ctx, chromedp.Evaluate[bool]("!!("+condition+")"))
		if holds {
			return
		} else if time.Since(began) > 20*time.Second {
			t.Fatalf("%s: %v", condition, err)
		}
	}
}

// load waits for a new page by itself: chromedp takes the page's own entries in the history for a navigation.
func (t tab) load(navigation chromedp.Action[chromedp.Void]) {
	t.Helper()
	t.expect(`window.stale = true`)
	t.do(navigation)
	t.expect(`!window.stale && document.readyState === "complete"`)
}

func (t tab) open(dir string, width, height int64) {
	t.Helper()
	t.do(chromedp.EmulateViewport(width, height))
	t.load(chromedp.Navigate("file://" + filepath.ToSlash(dir) + "/index.html"))
}

func (t tab) must(_ any, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// watch returns a function that lists the console's messages and the requests for anything but the page.
func (t tab) watch() func() []string {
	var mutex sync.Mutex
	var faults []string
	note := func(fault string) { mutex.Lock(); faults = append(faults, fault); mutex.Unlock() }
	messages, requests := chromedp.Console(t.ctx), chromedp.Events(t.ctx, network.RequestWillBeSent)
	go func() {
		for message, err := range messages {
			if err == nil {
				note(message.String())
			}
		}
	}()
	go func() {
		for event, err := range requests {
			if err == nil && !strings.Contains(event.Request.URL, "/index.html") &&
				!strings.HasPrefix(event.Request.URL, "data:") {
				note(event.Request.URL)
			}
		}
	}()
	return func() []string { mutex.Lock(); defer mutex.Unlock(); return faults }
}

func (t tab) downloaded(dir, pattern string) string {
	var content []byte
	for len(content) == 0 && t.ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
		if files, _ := filepath.Glob(filepath.Join(dir, pattern)); len(files) > 0 {
			content, _ = os.ReadFile(files[0])
		}
	}
	return string(content)
}

func TestTheFirstViewHasAnAnswerForEveryPuzzle(test *testing.T) {
	t, dir := openBrowser(test), out(test)
	report(test, load(test, "hardest|farthest|Elevator.*random"), dir, "svg")
	for _, screen := range [][2]int64{{1280, 800}, {375, 667}} {
		t.open(dir, screen[0], screen[1])
		t.expect(
			`[...document.querySelectorAll(".card .verdict")].filter((p) => p.checkVisibility() && p.getBoundingClientRect().bottom <= innerHeight && /fastest|lead|as fast/.test(p.innerText)).length >= 3`,
		)
	}
}

func TestThePageInABrowser(test *testing.T) {
	t, dir, downloads := openBrowser(test), out(test), test.TempDir()
	report(test, append(load(test, "hardest.*dp-"), parse(test, awkwardNames)...), dir, "svg")
	if err := os.RemoveAll(filepath.Join(dir, "charts")); err != nil {
		t.Fatal(err)
	}
	faults := t.watch()
	t.must(
		chromedp.CallBrowser(t.ctx, browser.SetDownloadBehavior,
			browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}),
	)
	t.open(dir, 1200, 900)
	t.expect(`!document.querySelector("b, i") && document.body.innerText.includes("<script>alert(1)")`)

	const second, tip = "section figure:nth-of-type(2) ", `document.getElementById("tip")`
	t.do(chromedp.Click(chromedp.CSS("section .tabs button:nth-child(2)")))
	const secondShown = `[...document.querySelector("section").querySelectorAll("figure")].every((f, i) => f.checkVisibility() === (i === 1))`
	t.expect(secondShown + ` && location.hash.endsWith("-ratio")`)
	t.load(chromedp.Reload()) // the address alone leads back to the chart
	t.expect(secondShown + ` && !!document.querySelector("` + second + `svg")`)
	t.do(chromedp.Focus(chromedp.CSS("section .tabs button:last-child")), chromedp.KeyEvent(kb.Tab),
		chromedp.KeyEvent(kb.ArrowRight))
	t.expect(`!` + tip + `.hidden && /^DP in a map at y = 23: [\d.]+× \(95%/.test(` + tip + `.textContent)`)
	t.do(chromedp.KeyEvent(kb.ArrowDown))
	t.expect(tip + `.textContent.startsWith("DP in an array at y = 23")`)
	t.expect(`[...document.querySelectorAll("section .drawn:not(.shelved) .wide .spot")].every((spot) => {
		const box = spot.getBoundingClientRect();
		spot.parentNode.dispatchEvent(new PointerEvent("pointermove", {bubbles: true, clientX: box.x + box.width / 2, clientY: box.y + box.height / 2}));
		return ` + tip + `.textContent.includes(spot.getAttribute("aria-label")) })`)

	for action, want := range map[string]string{"svg": "<title>At y = 933,119", "png": "\x89PNG", "csv": "DP in a map,933119,×,"} {
		t.do(chromedp.Click(chromedp.CSS(second + "[data-action=" + action + "]")))
		content := t.downloaded(downloads, "convert-table-hardest-*ratio."+action)
		if !strings.Contains(content, want) || strings.Contains(content, "var(--") {
			t.Errorf("the %s download is %.200q", action, content)
		}
	}
	if dark := t.downloaded(downloads, "*ratio-dark.svg"); !strings.Contains(dark, "#0D1117") {
		t.Errorf("the dark download is %.200q", dark)
	}
	t.expect(`navigator.clipboard.writeText = async (text) => { window.copied = text }, true`)
	t.do(chromedp.Click(chromedp.CSS(second + "[data-action=copy]")))
	t.expect(`/srcset="[a-z0-9-]+-ratio-dark.svg"/.test(window.copied)`)
	t.do(chromedp.Click(chromedp.CSS(".variant summary")))
	t.expect(`(() => { const [a, b] = document.querySelectorAll(".variant pre:first-of-type");
		return a?.innerText.includes("func solveDPMap") && !!a.querySelector(".keyword") && !!b.querySelector(".added") && a.getBoundingClientRect().right <= b.getBoundingClientRect().left })()`)

	t.expect(
		`[...document.querySelectorAll("section")].every((s) => document.querySelector("nav a[href='#" + s.id + "']"))`,
	)
	t.do(chromedp.SendKeys(chromedp.CSS("#filter"), "BenchmarkA/../../x/impl=a|b/n=1-8"))
	t.expect(`document.querySelectorAll("section:not([hidden])").length === 1`)
	t.load(chromedp.Reload())
	t.expect(
		`themeControl.value = "dark", themeControl.dispatchEvent(new Event("change")), getComputedStyle(document.body).backgroundColor === "rgb(13, 17, 23)"`,
	)
	t.load(chromedp.Reload())
	t.expect(`themeControl.value === "dark" && root.dataset.theme === "dark"`)
	t.expect(`setTheme(storedTheme("")), true`)

	for theme, paper := range map[string]string{"dark": "rgb(13, 17, 23)", "light": "rgb(255, 255, 255)"} {
		t.must(
			chromedp.Call(
				t.ctx,
				emulation.SetEmulatedMedia,
				emulation.SetEmulatedMediaParams{
					Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
				},
			),
		)
		t.expect(
			`getComputedStyle(document.body).backgroundColor === "` + paper + `" && getComputedStyle(document.querySelector("svg rect")).fill === "` + paper + `"`,
		)
	}
	t.do(chromedp.EmulateViewport(375, 700))
	t.expect(`document.documentElement.scrollWidth <= 375 &&
		[...document.querySelectorAll("svg")].filter((s) => s.checkVisibility()).every((s) => s.clientWidth > 0.9 * s.viewBox.baseVal.width)`)
	if found := faults(); len(found) > 0 {
		t.Errorf("the page logged or requested %q", found)
	}
}
