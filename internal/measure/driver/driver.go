package driver

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"time"
	"unsafe"
)

// TokenVariable holds the word that opens every reply, so that nothing a benchmark prints can pass for one.
const TokenVariable = "PUZZLEBENCH_TOKEN"

// Request asks for one turn of one case.
type Request struct {
	// Name has no Benchmark prefix; Pattern selects it for package testing.
	Name, Pattern string
	// Benchtime is as for go test: "100x" or "50ms".
	Benchtime string
	// Inspect also asks for the Heap, and for any facts that the process can measure.
	Inspect bool
	// Env is for a process that was started before its case was known.
	Env []string
	// Profile, in a process's first request, has it profile itself until its last.
	Profile Profile
}

// Profile asks for a CPU profile at so many samples a second, or for an allocation profile with a sample every so many bytes.
type Profile struct {
	Path         string
	Hertz, Bytes int
}

// Reply is the greeting, or the answer to a request.
type Reply struct {
	// Continuous is set in the greeting of a process whose turns are slices of one long loop,
	// with no set-up or forced collection between them. It can also change its case.
	Continuous bool
	// Result is a line of benchmark output from the iteration count on. It is empty if the case gave none.
	Result string
	Wall   time.Duration
	Heap   Heap
	Facts  map[string]float64
}

// Heap is what the runner needs to know of the garbage collector.
type Heap struct {
	// Runway is the bytes that can be allocated between two collections.
	Runway     uint64
	Collection time.Duration
}

// Link is a process's end of the conversation.
type Link struct {
	token    string
	requests *json.Decoder
	out      io.Writer
	// finish writes the profile, if one was asked for.
	finish func()
}

// Open greets the runner. It returns nil if this process was not started by one.
func Open(continuous bool) *Link {
	token := os.Getenv(TokenVariable)
	if token == "" {
		return nil
	}
	link := &Link{token, json.NewDecoder(os.Stdin), os.Stdout, nil}
	// The benchmarks get an empty input, as under go test, and any process that they start is no worker.
	os.Stdin, _ = os.Open(os.DevNull)
	_ = os.Unsetenv(TokenVariable)
	scatter()
	link.Send(Reply{Continuous: continuous})
	return link
}

// scatter leaves a few objects of every small size on the heap. Otherwise a case's data would lie at the
// same offsets in every process, and its luck with cache lines would pass for a difference from its siblings.
func scatter() {
	random := rand.New(rand.NewSource(time.Now().UnixNano()))
	var kept [][]byte
	var keptPointers [][]*byte
	for size := 8; size <= 2048; size += 8 + size/8 {
		for n := random.Intn(4); n > 0; n-- {
			kept, keptPointers = append(kept, make([]byte, size)), append(keptPointers, make([]*byte, size/8))
		}
	}
	scattered.bytes, scattered.pointers = kept, keptPointers
}

var scattered struct {
	bytes    [][]byte
	pointers [][]*byte
}

// Next waits for a request. It is false when the runner has no more.
func (l *Link) Next() (Request, bool) {
	var request Request
	err := l.requests.Decode(&request)
	if err != nil && l.finish != nil {
		l.finish()
		l.finish = nil
	}
	if request.Profile.Path != "" && l.finish == nil {
		l.finish = startProfile(request.Profile)
	}
	return request, err == nil
}

// startProfile reports no error: the runner will find that the profile is missing.
func startProfile(profile Profile) (finish func()) {
	file, _ := os.Create(profile.Path)
	if profile.Bytes > 0 {
		runtime.MemProfileRate = profile.Bytes
		return func() {
			runtime.GC() // the profile holds only what a collection has seen
			_, _ = pprof.Lookup("allocs").WriteTo(file, 0), file.Close()
		}
	}
	runtime.SetCPUProfileRate(profile.Hertz) // pprof then fails to set its own 100, and says so
	_ = pprof.StartCPUProfile(file)
	return func() {
		pprof.StopCPUProfile()
		_ = file.Close()
	}
}

// Send writes a reply. If that fails the runner has gone, and Next will say so.
func (l *Link) Send(reply Reply) {
	text, _ := json.Marshal(reply)
	_, _ = fmt.Fprintf(l.out, "\n%s%s\n", l.token, text)
}

// inspectHeap times a collection.
func inspectHeap() Heap {
	collection := time.Hour
	for try := 0; try < 3 && (try == 0 || collection < 5*time.Millisecond); try++ {
		began := time.Now()
		runtime.GC()
		if took := time.Since(began); took < collection {
			collection = took
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if memory.NextGC < memory.HeapAlloc {
		return Heap{Collection: collection}
	}
	return Heap{memory.NextGC - memory.HeapAlloc, collection}
}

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
	var wrapped []testing.InternalBenchmark
	for i := range benchmarks {
		benchmark := benchmarks[i]
		wrapped = append(wrapped, testing.InternalBenchmark{Name: benchmark.Name, F: func(b *testing.B) {
			if output := outputOf(b); *output != io.Writer(s) {
				*output = s // sub-benchmarks inherit it
			}
			benchmark.F(b)
		}})
	}
	for s.await(); s.open; {
		s.running = true
		setFlag("bench", s.request.Pattern)
		setFlag("skip", s.request.Pattern+"/.") // a pattern also matches longer names
		setFlag("benchtime", s.request.Benchtime)
		setFlag("count", "1000000000")
		s.began = time.Now()
		testing.RunBenchmarks(cachedMatch(), wrapped)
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
	// named is set between the two writes of a result: its name, and then its figures.
	named bool
	began time.Time
}

func (s *server) await() {
	s.request, s.open = s.link.Next()
	s.began = time.Now()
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
	reply, served := Reply{Result: result, Wall: time.Since(s.began)}, s.request
	if served.Inspect {
		reply.Heap = inspectHeap()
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

func cachedMatch() func(pattern, name string) (bool, error) {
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
