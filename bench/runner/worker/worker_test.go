package worker

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
)

// This test binary is its own subject. Its benchmarks misbehave only when a test starts it.
const subjectVariable = "WORKER_TEST_SUBJECT"

var limits = Limits{Deadline: time.Minute}

func subject(t *testing.T, env ...string) Program {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// Under go test -cover a child would otherwise end with a warning.
	return Program{Binary: self, Env: append(env, subjectVariable+"=1", "GOCOVERDIR="+t.TempDir())}
}

func TestMain(m *testing.M) {
	if os.Getenv("HANG") != "" {
		time.Sleep(time.Hour)
	}
	status := m.Run()
	if os.Getenv("LEAK") != "" {
		fmt.Println("goroutines left behind")
		status = 1
	}
	os.Exit(status)
}

func task(b *testing.B, run func()) {
	driver.Time(b, func() driver.Task { return driver.Task{Inputs: 1, Run: func(int, int) { run() }} })
}

var hoard []byte

func BenchmarkSubject(b *testing.B) {
	if os.Getenv(subjectVariable) == "" {
		b.Skip("it is for the tests")
	}
	b.Run("/users", func(b *testing.B) { task(b, func() {}) })
	b.Run("/users/", func(b *testing.B) { task(b, func() { panic("too long a name") }) })
	b.Run("talks", func(b *testing.B) {
		fmt.Printf("Starting the sort Benchmark\n%s-2 100 1.0 ns/op\nno line end", b.Name())
		defer func(was *os.File) { os.Stdout = was }(os.Stdout)
		os.Stdout, _ = os.Open(os.DevNull)
		b.Run("quietly", func(b *testing.B) { task(b, func() {}) })
	})
	b.Run("skips", func(b *testing.B) { b.Skip("not today") })
	b.Run("fails", func(b *testing.B) { task(b, func() { b.Fatal("on purpose") }) })
	b.Run("quiet", func(b *testing.B) {
		task(b, func() {
			if fmt.Print("no line end"); testing.Verbose() {
				b.Fatal("a sample is verbose")
			}
		})
	})
	b.Run("signs", func(b *testing.B) {
		log, _ := os.OpenFile(os.Getenv("LOG"), os.O_WRONLY|os.O_APPEND, 0)
		mark := os.Getenv("MARK")
		task(b, func() {
			if _, _ = log.WriteString(mark); os.Getenv("BUSY") != "" {
				time.AfterFunc(5*time.Millisecond, func() { _, _ = log.WriteString(strings.ToUpper(mark)) })
			}
			if mark == "b" && os.Getenv("BUSY") != "" {
				time.Sleep(30 * time.Millisecond)
				_, _ = log.WriteString(".")
			}
		})
	})
	b.Run("hoards", func(b *testing.B) {
		task(b, func() { hoard = slices.Repeat([]byte{1}, 60<<20); time.Sleep(200 * time.Millisecond) })
	})
}

func job(p Program, name string, way driver.Way, turns int) Job {
	request := driver.Request{Way: way, Count: turns, Laps: turns, Turns: turns}
	return Job{Program: p, Name: "Subject/" + name, Benchtime: Times(1), Request: request}
}

func TestDiscoveryListsEveryCaseAndRunsNone(t *testing.T) {
	seen, err := subject(t).Discover(t.Context(), Selection{Bench: "."}, limits)
	var got []string
	for _, found := range seen.Found {
		got = append(got, strings.TrimPrefix(found.Name, "Subject/")+found.Outcome.Reason)
	}
	want := []string{
		"/users",
		"/users/",
		"talks/quietly",
		"skipsskipped itself: not today",
		"fails",
		"quiet",
		"signs",
		"hoards",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestASampleIsOfItsOwnCaseOrSaysWhyNot(t *testing.T) {
	for _, c := range []struct{ name, env, want string }{
		{"/users", "A=", ""},
		{"talks/quietly", "A=", ""},
		{"/users/", "A=", "crashed: panic: too long a name"},
		{"quiet", "A=", ""},
		{"skips", "A=", "skipped itself: not today"},
		{"fails", "A=", "failed: on purpose"},
		{"absent", "A=", noSuchCase.Reason},
		{"/users", "LEAK=1", "failed after its benchmarks: "},
	} {
		taken, err := Run(t.Context(), []Job{job(subject(t, c.env), c.name, driver.Whole, 5)}, limits)
		if err != nil || !strings.HasPrefix(taken[0].Outcome.Reason, c.want) ||
			(taken[0].Outcome.Kind == "") != (c.want == "") ||
			c.env == "LEAK=1" && !strings.HasSuffix(taken[0].Outcome.Reason, "goroutines left behind") ||
			c.want == "" && taken[0].Iterations != 5 {
			t.Errorf("%s: %v, %+v, %v", c.name, taken, taken[0].Outcome, err)
		}
	}
}

func needsLinux(t *testing.T) {
	if !driver.CanPause {
		t.Skip("only Linux pauses loops")
	}
}

func TestRivalsTakeStrictTurns(t *testing.T) {
	needsLinux(t)
	for _, procs := range []int{1, 2} { // one core has a baton of its own
		log := t.TempDir() + "/log"
		if err := os.WriteFile(log, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		var jobs []Job
		for i, mark := range []string{"a", "b", "c"} {
			jobs = append(jobs, job(subject(t, "LOG="+log, "MARK="+mark), "signs", driver.Paused, 4))
			jobs[i].Procs = procs
		}
		jobs[2].Request.Count, jobs[2].Request.Turns = 2, 2
		_, err := Run(t.Context(), jobs, limits)
		if order, _ := os.ReadFile(log); err != nil || string(order) != "ababcababc" {
			t.Errorf("on %d cores they ran as %s: %v", procs, order, err)
		}
	}
}

func TestOnOneCoreNothingRunsDuringAPause(t *testing.T) {
	needsLinux(t)
	log := t.TempDir() + "/log"
	if err := os.WriteFile(log, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	var jobs []Job
	for i, mark := range []string{"a", "b"} {
		jobs = append(jobs, job(subject(t, "LOG="+log, "MARK="+mark, "BUSY=1"), "signs", driver.Paused, 3))
		jobs[i].Procs = 1
	}
	_, err := Run(t.Context(), jobs, limits)
	if order, _ := os.ReadFile(log); err != nil || len(regexp.MustCompile(`bB*\.`).FindAll(order, -1)) != 3 {
		t.Errorf("the first one's goroutine ran in the second one's turn: %s, %v", order, err)
	}
}

func TestARingEndsWithAnyOfItsMembers(t *testing.T) {
	needsLinux(t)
	jobs := []Job{job(subject(t), "/users", driver.Paused, 9), job(subject(t), "/users/", driver.Paused, 9)}
	taken, err := Run(t.Context(), jobs, limits)
	if err != nil || !taken[0].Report.Abandoned || taken[1].Outcome.Kind != results.Failed {
		t.Errorf("got %+v, %v", taken, err)
	}
}

func TestTheMemoryLimitHoldsForAllTogether(t *testing.T) {
	needsLinux(t)
	jobs := slices.Repeat([]Job{job(subject(t), "hoards", driver.Paused, 1)}, 4)
	taken, err := Run(t.Context(), jobs, Limits{Deadline: time.Minute, Memory: 150 << 20})
	if err != nil || !slices.ContainsFunc(taken, func(r Result) bool { return r.Outcome.Kind == results.OutOfMemory }) {
		t.Errorf("got %+v, %v", taken, err)
	}
}

func TestTheFirstDeadlineHoldsOnlyUntilThereIsProgress(t *testing.T) {
	for _, progresses := range []bool{false, true} {
		child, err := subject(t, "HANG=1").start(nil, nil, &memoryUse{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if progresses {
			child.lines <- "progress"
		}
		limits := Limits{First: 200 * time.Millisecond, Deadline: 300 * time.Millisecond}
		child.await(t.Context(), limits, func(string) reading { return progress })
		if strings.HasSuffix(child.killed.Reason, "200ms") == progresses || child.killed.Kind != results.TimedOut {
			t.Errorf("with progress %v: %+v", progresses, child.killed)
		}
	}
}

func TestThePiecesOfASampleGiveTheirMeanOrTheFirstOutcome(t *testing.T) {
	piece := func(text string) Result {
		sample, _ := parseSample(text)
		return Result{Sample: sample}
	}
	first, second := piece("10 100 ns/op 0.1 GCs/op 7 B/op"), piece("30 200 ns/op 0 GCs/op 8 B/op")
	joined := Result{}.Join(first).Join(second)
	if joined.String() != "40\t175 ns/op\t0.025 GCs/op\t8 B/op" || first.PerOp() != 100 {
		t.Errorf("they give %q, and the first is now %q", joined, first)
	}
	if got := first.Join(Result{Outcome: noSuchCase}).Join(second); got.Outcome != noSuchCase {
		t.Errorf("a piece that failed is lost: %+v", got)
	}
}
