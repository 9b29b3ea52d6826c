package driver

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand"
	"os"
	"runtime"
	"runtime/pprof"
	"testing"
	"time"
)

// TokenVariable holds the word that opens every reply, so that nothing a benchmark prints can pass for one.
const TokenVariable = "PUZZLEBENCH_TOKEN"

// Request asks for one turn of one case.
type Request struct {
	// Name has no Benchmark prefix; Pattern selects it for package testing.
	Name, Pattern string
	// Benchtime is as for go test: "100x" or "50ms".
	Benchtime string
	// Relay, if it has laps, asks for glimpses instead. A process that cannot give them takes the turn.
	Relay Relay
	// Core is where the turn should start, counted from 1; 0 is anywhere.
	Core int
	// LeadIn is the iterations that a continuous process runs just before it starts the timer.
	LeadIn int
	// RunUp is the count of the turn if it opens with a [RunUp], and otherwise 0.
	RunUp int
	// Touch is the bytes of heap to take from the system first.
	Touch int
	// Inspect also asks for the Heap, and for any facts that the process can measure.
	Inspect bool
	// Env is for a process that was started before its case was known.
	Env []string
	// Profile, in a process's first request, has it profile itself until its last.
	Profile Profile
}

// Profile asks for a CPU profile at so many samples a second, or for an
// allocation profile with a sample every so many bytes.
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
	// Relayed stands in place of a Result.
	// Glimpses are then the nanoseconds of a call in each lap, if the relay was finished.
	Relayed  bool
	Glimpses []float64
	Wall     time.Duration
	// Concurrent is set for an inspected turn in which the benchmark started goroutines.
	Concurrent bool
	Heap       Heap
	Facts      map[string]float64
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
	// core is that of the latest request, which the next is likely to share.
	core int
	// finish writes the profile, if one was asked for.
	finish func()
}

// Open greets the runner. It returns nil if this process was not started by one.
func Open(continuous bool) *Link {
	token := os.Getenv(TokenVariable)
	if token == "" {
		return nil
	}
	link := &Link{token: token, requests: json.NewDecoder(os.Stdin), out: os.Stdout}
	// The benchmarks get an empty input, as under go test, and any process that they start is no worker.
	os.Stdin, _ = os.Open(os.DevNull)
	_ = os.Unsetenv(TokenVariable)
	scatter()
	link.Send(Reply{Continuous: continuous})
	return link
}

var stopwatch = func() *testing.B {
	b := new(testing.B)
	b.StartTimer()
	return b
}()

// Now is the time since the process started.
// It has package testing's clock, since time.Now ticks too seldom on Windows to time a turn.
func Now() time.Duration { return stopwatch.Elapsed() }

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

// Next waits for a request, and returns on its core. It is false when the runner has no more.
func (l *Link) Next() (Request, bool) {
	var request Request
	var err error
	// Waking on the right core costs less than moving there.
	onCore(l.core, func() { err = l.requests.Decode(&request) })
	if request.Core != l.core && !mayUse(request.Core) { // a TestMain may have chosen its own cores
		request.Core = 0
	}
	if request.Core != l.core {
		l.core = request.Core
		onCore(l.core, func() {})
	}
	if err != nil && l.finish != nil {
		l.finish()
		l.finish = nil
	}
	Touch(request.Touch)
	if request.Profile.Path != "" && l.finish == nil {
		l.finish = startProfile(request.Profile)
	}
	return request, err == nil
}

// garbage makes an allocation escape to the heap.
var garbage []byte

// Touch leaves garbage on fresh pages, so that what is allocated after the next collection meets no page faults.
func Touch(bytes int) {
	const page = 4 << 10
	garbage = make([]byte, bytes)
	for i := 0; i < bytes; i += page {
		garbage[i] = 1
	}
	garbage = nil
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
