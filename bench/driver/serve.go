package driver

import (
	"flag"
	"io"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"
)

// Serve takes turns of ordinary benchmarks until the runner has no more requests.
//
// It runs a case with an endless -count, and stands where package testing prints
// each result. There it waits for the next request, so the set-up outside b.Run
// is done once. Where it cannot stand there it stays silent, and the runner falls back.
func Serve(benchmarks []testing.InternalBenchmark) {
	if outputOf(new(testing.B)) == nil {
		return
	}
	s := &server{link: Open(false)}
	if s.link == nil {
		return
	}
	serving = s
	var wrapped []testing.InternalBenchmark
	for i := range benchmarks {
		benchmark := benchmarks[i]
		wrapped = append(wrapped, testing.InternalBenchmark{Name: benchmark.Name, F: func(b *testing.B) {
			if output := outputOf(b); *output != io.Writer(s) {
				*output = s // sub-benchmarks inherit it
			}
			s.enter(b, benchmark.F)
		}})
	}
	for s.await(); s.open; {
		s.running, s.leaf = true, "Benchmark"+s.request.Name
		setFlag("bench", s.request.Pattern)
		setFlag("skip", s.request.Pattern+"/.") // a pattern also matches longer names
		setFlag("benchtime", s.request.Benchtime)
		setFlag("count", "1000000000")
		s.began = Now()
		testing.RunBenchmarks(CachedMatch(), wrapped)
		if s.running {
			s.link.Send(Reply{})
			s.await()
		}
	}
	setFlag("bench", "") // or they would all run again after this test
}

type server struct {
	link    *Link
	request Request
	open    bool
	// running is set while the benchmark that is under way owes the request its result.
	running bool
	// leaf is the name of that benchmark. blind is set once it is known that it cannot be glimpsed.
	leaf  string
	blind bool
	// concurrent is set if its latest call started goroutines, and loops if that ran b.Loop.
	concurrent, loops bool
	// previous is the latest turn of more than one iteration.
	previous pace
	// named is set between the two writes of a result: its name, and then its figures.
	named bool
	began time.Duration
}

func (s *server) await() {
	s.request, s.open = s.link.Next()
	s.began = Now()
}

// Write receives what package testing prints of a benchmark.
func (s *server) Write(data []byte) (int, error) {
	text := string(data)
	switch {
	case s.named:
		s.named = false
		s.answer(text)
	case strings.HasPrefix(text, "Benchmark") && strings.HasSuffix(text, "\t"):
		s.named = true
	default:
		if s.running && (strings.HasPrefix(text, "--- FAIL") || strings.HasPrefix(text, "--- SKIP")) {
			s.stop()
			_, _ = s.link.out.Write(data)
			s.link.Send(Reply{})
			s.await()
		}
	}
	return len(data), nil
}

func (s *server) answer(result string) {
	if !s.running {
		return
	}
	s.reply(Reply{Result: result})
}

// reply ends a request, and waits for the next.
func (s *server) reply(reply Reply) {
	served := s.request
	reply.Wall = Now() - s.began
	if served.Inspect {
		reply.Heap, reply.Concurrent = inspectHeap(), s.concurrent
	}
	s.link.Send(reply)
	s.await()
	if !s.open || s.request.Pattern != served.Pattern || s.request.Benchtime != served.Benchtime {
		s.stop()
	}
}

func (s *server) stop() {
	s.running = false
	setFlag("count", "0")
}

// outputOf finds where a benchmark prints. Package testing has no other place to wait between two samples.
func outputOf(b *testing.B) *io.Writer {
	field := reflect.ValueOf(b).Elem().FieldByName("w")
	if !field.IsValid() || field.Type() != reflect.TypeOf(new(io.Writer)).Elem() {
		return nil
	}
	return (*io.Writer)(unsafe.Pointer(field.UnsafeAddr()))
}

func setFlag(name, value string) { _ = flag.Set("test."+name, value) } // the runner sends only valid values

// CachedMatch returns a matcher of benchmark names for package testing, which compiles each pattern once.
func CachedMatch() func(pattern, name string) (bool, error) {
	compiled := map[string]*regexp.Regexp{}
	return func(pattern, name string) (bool, error) {
		if compiled[pattern] == nil {
			expression, err := regexp.Compile(pattern)
			if err != nil {
				return false, err
			}
			compiled[pattern] = expression
		}
		return compiled[pattern].MatchString(name), nil
	}
}

// inspectHeap times a collection.
func inspectHeap() Heap {
	collection := quickestOf(func() time.Duration {
		began := Now()
		runtime.GC()
		return Now() - began
	})
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if memory.NextGC < memory.HeapAlloc {
		return Heap{Collection: collection}
	}
	return Heap{memory.NextGC - memory.HeapAlloc, collection}
}

// quickestOf times something a few times, since a busy machine may hold up several tries in a row.
// Only what takes longer than such waits is believed at once.
func quickestOf(timed func() time.Duration) time.Duration {
	const tries, patience = 4, 50 * time.Millisecond
	quickest := timed()
	for try, spent := 1, quickest; try < tries && spent < patience; try++ {
		took := timed()
		spent += took
		if took < quickest {
			quickest = took
		}
	}
	return quickest
}
