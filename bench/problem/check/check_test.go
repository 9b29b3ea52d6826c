package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
)

// behaviour is how a made-up variant does at a size. A call of over 2.5 s times out.
type behaviour func(size float64) harness.Finding

func costing(seconds func(size float64) float64) behaviour {
	return func(size float64) harness.Finding {
		return harness.Finding{Seconds: seconds(size), Median: seconds(size)}
	}
}

var (
	linear    = costing(func(n float64) float64 { return n * 1e-9 })
	quadratic = costing(func(n float64) float64 { return n * n * 1e-9 })
	search    = costing(func(float64) float64 { return 30e-9 })
)

// except behaves otherwise at some sizes.
func (b behaviour) except(where func(size float64) bool, other harness.Finding) behaviour {
	return func(size float64) harness.Finding {
		if where(size) {
			return other
		}
		return b(size)
	}
}

var (
	hangs  = harness.Finding{Seconds: 1e9}
	panics = harness.Finding{Fault: &harness.Fault{Panic: "panic: no", Where: "somewhere"}}
)

// world stands in for the test binary. Its variants are A, B, C and so on.
type world struct {
	directives map[string]string
	variants   []behaviour
	options    Options
	// survey changes that of a slice of numbers, and largest is the largest input that fits in memory.
	survey  func(*harness.Survey)
	largest int
	// answer is the digest of every answer.
	answer uint64

	called map[string]bool
	// longest is the most seconds that an order has given a variant.
	longest float64
}

func (w *world) ask(order harness.Order) (answer reply, _ error) {
	w.longest = max(w.longest, order.Seconds)
	for _, size := range order.Sizes {
		if w.largest > 0 && size > w.largest {
			answer.death = results.Outcome{Kind: results.OutOfMemory, Reason: "memory limit: too much"}
			break
		}
		found := harness.Findings{Size: size, Variants: map[string]*harness.Finding{}}
		found.Survey = harness.Survey{Bytes: 8 * size, OwnBytes: 8 * size, Seconds: 1e-9 * float64(size), Random: true}
		if w.survey != nil {
			w.survey(&found.Survey)
		}
		awake := slices.DeleteFunc(slices.Clone(order.Variants), func(e harness.Entry) bool { return e.Rests })
		for _, entry := range order.Variants {
			found.Variants[entry.Name] = &harness.Finding{}
		}
		for _, entry := range awake {
			f := w.variants[entry.Name[0]-'A'](float64(size))
			if w.called[fmt.Sprint(entry.Name, size)] = true; f.Seconds > 2.5 {
				answer.death = results.Outcome{Kind: results.TimedOut, Reason: "timed out: no answer"}
				answer.calling = map[bool]string{true: entry.Name}[order.Announce]
				return answer, nil
			}
			f.Inputs, f.Compared, f.Receipts = 1, min(len(awake)-1, 1), []harness.Receipt{{Results: w.answer}}
			found.Variants[entry.Name] = &f
		}
		answer.found = append(answer.found, found)
		if len(awake) == 1 && found.Variants[awake[0].Name].Seconds > order.Seconds {
			break
		}
	}
	return answer, nil
}

func (w *world) run(t *testing.T, workload string) (*Report, []results.Case) {
	t.Helper()
	code := "package p\n//puzzlebench:workload " + workload + "\nfunc W(size int, rng R) []int\n"
	if strings.Contains(workload, "k=") {
		code = strings.Replace(code, "size int", "size, k int", 1)
	}
	for i := range w.variants {
		name := string(rune('A' + i))
		code += fmt.Sprintf("//puzzlebench:variant %s\nfunc %s([]int) int\n", w.directives[name], name)
	}
	d, err := problem.Read([]problem.File{{Path: "p.go", Text: []byte(code)}})
	if err != nil {
		t.Fatal(err)
	}
	w.options.LongestCall, w.called = 2, map[string]bool{}
	cases := d.Cases()
	report, err := run(d, cases, w.options, w.ask)
	if err != nil {
		t.Fatal(err)
	}
	return report, cases
}

// plan is what became of a case: its outcome, or its order.
type plan struct {
	results.Case
	harness.Order
}

// plansOf applies a report, and returns the cases by variant and size, as in "A1000".
func plansOf(report *Report, cases []results.Case) map[string]plan {
	groups, plans := map[string][]Checked{}, map[string]plan{}
	for i, c := range cases {
		groups[c.Group] = append(groups[c.Group], Checked{&cases[i], report})
	}
	for _, group := range groups {
		Apply(group)
	}
	for _, c := range cases {
		p := plan{Case: c}
		if c.Prepare != nil {
			_, text, _ := strings.Cut(c.Prepare(1).Env[0], "=")
			_ = json.Unmarshal([]byte(text), &p.Order)
		}
		plans[fmt.Sprint(c.Variant, int(c.Size))] = p
	}
	return plans
}

func TestVerdicts(t *testing.T) {
	from := func(first float64) func(float64) bool { return func(n float64) bool { return n >= first } }
	odd := func(n float64) bool { return int(n)%2 == 1 }
	doubling := costing(func(n float64) float64 { return 1e-9 * float64(uint64(1)<<min(int(n), 60)) })
	for name, test := range map[string]struct {
		workload string
		b        behaviour
		want     string
	}{
		"right":                     {"sizes=10,1e6", linear, "ok on"},
		"growth is no failure":      {"sizes=1000,1e6", quadratic, "up to n=1000"},
		"nor from one large size":   {"sizes=1e6", quadratic, "up to n=64"},
		"nor when it doubles":       {"sizes=10,200", doubling, "ok on"},
		"a hang at a large size":    {"sizes=1000,1e6", linear.except(from(1e6), hangs), "timed out: B at n=1000000"},
		"a hang between the sizes":  {"sizes=1000,1e6", linear.except(from(65536), hangs), "it hangs"},
		"a hang at a small size":    {"sizes=100", linear.except(odd, hangs), "timed out: B at n=1 "},
		"a small size counts":       {"sizes=100", linear.except(odd, panics), "add min=100"},
		"but not below min":         {"sizes=100 min=100", linear.except(odd, panics), "ok on"},
		"nor among powers of two":   {"sizes=64,128", linear.except(odd, panics), "ok on"},
		"nor below a parameter":     {"sizes=100 k=99", linear.except(odd, panics), "ok on"},
		"unless it fails there too": {"sizes=64,128", linear.except(from(3), panics), "add min=64"},
	} {
		w := &world{variants: []behaviour{linear, test.b, linear}, options: Options{Thorough: true}}
		report, _ := w.run(t, test.workload)
		b := report.Variants[1]
		if got := b.String(); !strings.Contains(got, test.want) || b.HasFailed() == strings.HasPrefix(got, "ok") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestALoneVoiceIsUnchecked(t *testing.T) {
	report, cases := (&world{variants: []behaviour{quadratic, linear}}).run(t, "sizes=1000,1e6,1e7")
	plans := plansOf(report, cases)
	if got := report.Variants[1].String(); !strings.Contains(got, "up to n=1000; unchecked at n=1000000,") {
		t.Error(got)
	}
	if len(plans["B1000"].Cautions) > 0 || results.MayLead(&results.Cell{Cautions: plans["B1000000"].Cautions}) {
		t.Errorf("the cautions are %v and %v", plans["B1000"].Cautions, plans["B1000000"].Cautions)
	}
	if plans["A1000000"].Outcome.Cause() != results.TooSlow || plans["A10000000"].Outcome.Cause() != results.TooSlow {
		t.Errorf("the slow one has %v", plans["A1000000"].Outcome)
	}
}

func TestASlowVariantRestsAndItsSamplesCheckIt(t *testing.T) {
	w := &world{variants: []behaviour{linear, quadratic, linear}}
	plans := plansOf(w.run(t, "sizes=1e4,3e4"))
	slow := plans["B30000"]
	if w.called["B30000"] || slow.Checked || slow.Witness != "A" || slow.Witnessed != 1 || len(slow.Cautions) > 0 {
		t.Errorf("called is %v, and the plan %+v", w.called["B30000"], slow)
	}
	if w.variants = w.variants[:2]; plansOf(w.run(t, "sizes=1e4,3e4")) == nil || !w.called["B30000"] {
		t.Error("it rests although the reference then has no second voice")
	}
}

func TestADearWitnessSeesFewDraws(t *testing.T) {
	plans := plansOf((&world{variants: []behaviour{quadratic, linear}}).run(t, "sizes=100,3e4"))
	if plans["B100"].Draws != 0 || plans["B30000"].Draws != someDraws || plans["A30000"].Draws != someDraws {
		t.Errorf("the draws are %d, %d and %d", plans["B100"].Draws, plans["B30000"].Draws, plans["A30000"].Draws)
	}
}

func TestAVariantToKeepOutlastsTheCheck(t *testing.T) {
	w := &world{variants: []behaviour{linear, quadratic, linear}, directives: map[string]string{"B": "keep"}}
	if kept := plansOf(w.run(t, "sizes=100,1e6"))["B1000000"]; kept.Outcome.Kind != "" || kept.Witness == "" {
		t.Errorf("its plan is %+v", kept)
	}
}

func TestAnInputThatDoesNotFitEndsTheCurves(t *testing.T) {
	report, cases := (&world{variants: []behaviour{linear, linear}, largest: 1000}).run(t, "sizes=1000,1e4,1e5")
	plans := plansOf(report, cases)
	if plans["B1000"].Outcome.Kind != "" || plans["B10000"].Outcome.Kind != results.Skipped ||
		plans["A100000"].Outcome.Kind != results.Skipped || report.Variants[0].HasFailed() {
		t.Errorf("the plans are %+v", plans)
	}
}

func TestPools(t *testing.T) {
	taking := func(seconds float64) behaviour { return costing(func(float64) float64 { return seconds }) }
	isNine := func(n float64) bool { return n == 9 }
	tailed := taking(1e-4).except(isNine, harness.Finding{Spread: 6})
	for name, test := range map[string]struct {
		world
		size, want string
	}{
		"many elements in all": {world{variants: []behaviour{linear, linear}}, "1000", "[65 65]"},
		"near rivals share the start": {
			world{variants: []behaviour{taking(1e-3), taking(2e-4), taking(1e-6)}}, "100", "[8 8 655]",
		},
		"a slow one does not shorten the pools of a whole chain": {
			world{variants: []behaviour{taking(1.2), taking(0.25), taking(0.035), taking(0.01), taking(0.005)}},
			"100 inputs=16", "[2 2 16 16 16]",
		},
		"a slow one takes the inputs that were asked for": {
			world{variants: []behaviour{taking(0.15), taking(1e-3)}}, "100 inputs=16", "[16 16]",
		},
		"a tail at any size needs many": {
			world{variants: []behaviour{taking(1e-4), tailed}}, "10000", "[400 400]",
		},
		"and says if those do not fit": {
			world{variants: []behaviour{taking(1e-4), tailed}}, "1000000", "[4 4 few-inputs]",
		},
		"or hold about one dear input": {
			world{variants: []behaviour{taking(5e-3), taking(5e-3).except(isNine, harness.Finding{Spread: 5})}},
			"100", "[64 64 few-inputs]",
		},
		"close rivals are not parted": {
			world{variants: []behaviour{taking(1e-3), taking(2e-4), taking(6.3e-5), taking(6.2e-5)}},
			"100", "[8 32 32 32]",
		},
		"one input": {world{variants: []behaviour{linear, linear}, survey: func(s *harness.Survey) { s.Random = false }},
			"100", "[1 1]"},
		"a search needs many": {world{variants: []behaviour{search, search}}, "10000", "[419 419]"},
		"and says if it is " +
			"short": {world{variants: []behaviour{search, search}}, "100000", "[41 few-inputs 41 few-inputs]"},
		"a shared table is " +
			"free": {world{variants: []behaviour{search, search}, survey: func(s *harness.Survey) { s.OwnBytes = 8 }},
			"10000", "[4096 4096]"},
	} {
		plans := plansOf(test.run(t, "sizes="+test.size))
		var got []string
		for i := range test.variants {
			p := plans[string(rune('A'+i))+strings.Fields(test.size)[0]]
			got = append(got, fmt.Sprint(p.Order.Inputs))
			for _, caution := range p.Cautions {
				got = append(got, string(caution.Kind))
			}
		}
		if fmt.Sprint(got) != test.want {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}

func TestAWorkloadThatAsksForSeveralInputsGetsTheTimeToMeetThem(t *testing.T) {
	plain, uneven := world{variants: []behaviour{linear, linear}}, world{variants: []behaviour{linear, linear}}
	plain.run(t, "sizes=1000")
	if uneven.run(t, "sizes=1000 inputs=16"); uneven.longest < 10*plain.longest {
		t.Errorf("a variant gets %v s, against %v s otherwise", uneven.longest, plain.longest)
	}
}

func TestOnlyAVariantThatChangesItsInputGetsFreshOnes(t *testing.T) {
	changer := linear.except(func(n float64) bool { return n == 5 }, harness.Finding{Changes: true})
	report, cases := (&world{variants: []behaviour{changer, linear}}).run(t, "sizes=100")
	plans, described := plansOf(report, cases), report.Problem.Describe()
	report.NoteChanges(&described)
	if a, b := plans["A100"], plans["B100"]; !a.Fresh || b.Fresh || !b.WitnessChanges ||
		!described.Variants[0].ChangesInput || described.Variants[1].ChangesInput {
		t.Errorf("the orders are %+v and %+v", a.Timing, b.Timing)
	}
}

func TestAnswersAreHeldToTheRevisions(t *testing.T) {
	for answer, want := range map[uint64]string{1: "ok on", 2: "the answers differ from the revision's"} {
		before, _ := (&world{variants: []behaviour{linear}, answer: 1}).run(t, "sizes=100")
		after, cases := (&world{variants: []behaviour{linear}, answer: answer}).run(t, "sizes=100")
		after.HoldTo(before, "HEAD")
		p := plansOf(after, cases)["A100"]
		if got := after.Variants[0].String(); !strings.Contains(got, want) || before.Variants[0].HasFailed() ||
			p.Outcome.IsFailure() != (answer == 2) || len(p.Cautions) > 0 {
			t.Errorf("got %q and %+v, want %q", got, p, want)
		}
	}
}

func TestAVariantThatRemembersLeadsNothing(t *testing.T) {
	report, cases := (&world{variants: []behaviour{linear, linear}}).run(t, "sizes=1000")
	report.Variants[1].Recall = &harness.Recall{New: 1e-6, Repeated: 1e-8}
	plans := plansOf(report, cases)
	if len(plans["A1000"].Cautions) > 0 || results.MayLead(&results.Cell{Cautions: plans["B1000"].Cautions}) {
		t.Errorf("the cautions are %v and %v", plans["A1000"].Cautions, plans["B1000"].Cautions)
	}
}
