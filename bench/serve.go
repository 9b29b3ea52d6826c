package bench

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/variants"
)

// Main acts as a test binary holding the puzzles' benchmarks, and then exits. It takes
// turns if the runner started it, and otherwise obeys the -test flags of its command line.
func Main(puzzles []variants.Puzzle) {
	if link := driver.Open(true); link != nil {
		serve(link, puzzles)
		os.Exit(0)
	}
	var benchmarks []testing.InternalBenchmark
	for _, puzzle := range puzzles {
		benchmarks = append(benchmarks, testing.InternalBenchmark{
			Name: "Benchmark" + puzzle.Function(),
			F:    func(b *testing.B) { runPuzzle(b, puzzle) },
		})
	}
	testing.Main(driver.CachedMatch(), nil, benchmarks, nil)
}

// serve answers the runner. Its turns are slices of one long loop: nothing is set up or collected between them.
func serve(link *driver.Link, puzzles []variants.Puzzle) {
	for request, open := link.Next(); open; {
		// A goroutine of its own keeps one case's deep stack from serving the next.
		var one sync.WaitGroup
		one.Go(func() { request, open = serveCase(link, puzzles, request) })
		one.Wait()
	}
}

// serveCase returns the first request that is for another case.
func serveCase(link *driver.Link, puzzles []variants.Puzzle, request driver.Request) (_ driver.Request, open bool) {
	c, job, err := load(puzzles, request.Name)
	var task variants.Task
	if err == nil {
		task = job.Start()
		collectLeftovers()
	}
	for name, first := request.Name, true; request.Name == name; first = false {
		var reply driver.Reply
		switch {
		case err != nil:
		case request.Relay.Laps > 0:
			reply = takeGlimpses(task, c.Inputs, request)
		default:
			var used usage
			reply, used = takeTurn(task, c.Inputs, request)
			if first && !heapIsWarm && used.after.TotalAlloc > used.before.TotalAlloc {
				warmHeap(&used.after)
			}
			err = checkAnswers(job, task.Answers(), request.Env)
		}
		if err != nil {
			reply = driver.Reply{}
			fmt.Printf("    serve.go:0: %v\n--- FAIL\n", err) // in the form of package testing
		}
		link.Send(reply)
		request, open = link.Next()
		if !open {
			break
		}
	}
	return request, open
}

// load lists the cases anew each time, since a list that was kept would keep every input that it had made.
func load(puzzles []variants.Puzzle, name string) (variants.Case, variants.Job, error) {
	for _, puzzle := range puzzles {
		if !strings.HasPrefix(name, puzzle.Function()+"/") {
			continue
		}
		for _, c := range puzzle.Cases() {
			if strings.Contains(name, "="+c.Variant+"/") && c.Name() == name {
				job, err := c.Load()
				return c, job, err
			}
		}
	}
	return variants.Case{}, variants.Job{}, fmt.Errorf("there is no case %s", name)
}

func timePasses(task variants.Task, passes int) time.Duration {
	began := driver.Now()
	for range passes {
		task.Pass()
	}
	return driver.Now() - began
}

func takeGlimpses(task variants.Task, inputs int, request driver.Request) driver.Reply {
	began, passes := driver.Now(), request.Relay.Iterations
	times := request.Relay.Run(request.Core, func() (float64, bool) {
		return float64(timePasses(task, passes)) / float64(passes*inputs), true
	})
	return driver.Reply{Relayed: true, Glimpses: times, Wall: driver.Now() - began}
}

func takeTurn(task variants.Task, inputs int, request driver.Request) (reply driver.Reply, used usage) {
	passes, _ := strconv.Atoi(strings.TrimSuffix(request.Benchtime, "x"))
	loop := func() { reply.Wall = timePasses(task, passes) }
	if request.Inspect { // a turn of one pass, which is not kept
		reply.Facts = map[string]float64{}
		used = watch(func() { reply.Facts[results.PeakUnit] = float64(peakMemory(task, inputs, loop)) })
		reply.Heap.Runway = runway()
		heapIsWarm = false
	} else {
		timePasses(task, request.LeadIn)
		driver.RunUp(request.RunUp, func(passes int) time.Duration { return timePasses(task, passes) })
		used = watch(loop)
	}
	reply.Result = strconv.Itoa(passes)
	for _, m := range used.perCall(reply.Wall, passes, inputs) {
		reply.Result += "\t" + strconv.FormatFloat(m.amount, 'g', -1, 64) + " " + m.unit
	}
	return reply, used
}
