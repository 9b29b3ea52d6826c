package driver

import (
	"reflect"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
	"unsafe"
)

// serving is nil in a process that runs its benchmarks as go test does.
var serving *server

// Run stands in for b.Run in the user's test files; see [Reroute].
func Run(b *testing.B, name string, benchmark func(*testing.B)) bool {
	if serving == nil {
		return b.Run(name, benchmark)
	}
	return b.Run(name, func(b *testing.B) { serving.enter(b, benchmark) })
}

// enter is called in place of a benchmark's function, just after package
// testing has collected garbage and started the timer.
func (s *server) enter(b *testing.B, benchmark func(*testing.B)) {
	if b.Name() != s.leaf {
		benchmark(b)
		return
	}
	if s.running && s.request.Relay.Laps > 0 && !s.blind && !s.serveGlimpses(b, benchmark) {
		return
	}
	if !s.running {
		return
	}
	s.previous.lend(b)
	started, asked := goroutinesStarted(), b.N
	onCore(s.request.Core, func() {}) // the collection may have left this goroutine anywhere
	// Package testing first tries one iteration, unless b.Loop makes that call the whole turn.
	if asked > 1 || s.loops {
		s.runUp(b, benchmark)
	}
	b.ResetTimer()
	benchmark(b)
	b.StopTimer()
	s.concurrent, s.loops = goroutinesStarted() > started, b.N > asked
	if b.N > 1 {
		s.previous = pace{b.N, b.Elapsed()}
	}
}

// runUp leaves b as it was found.
func (s *server) runUp(b *testing.B, benchmark func(*testing.B)) {
	inside, known := insideOf(b)
	if !known || s.request.RunUp == 0 {
		return
	}
	n, count := b.N, int(inside.count.Int())
	RunUp(s.request.RunUp, func(iterations int) time.Duration {
		inside.rewind(iterations, iterations)
		benchmark(b)
		return b.Elapsed()
	})
	inside.rewind(n, count)
}

// pace is how long so many iterations took.
type pace struct {
	iterations int
	took       time.Duration
}

// lend makes a call look like the last step of go test's ramp. RunParallel sizes its batches from the step before,
// which for a fixed count is one cold iteration. Its workers would then spend their time taking tiny batches.
func (p pace) lend(b *testing.B) {
	fields := reflect.ValueOf(b).Elem()
	iterations, took := settable(fields.FieldByName("previousN")), settable(fields.FieldByName("previousDuration"))
	if p.iterations > 0 && iterations.Kind() == reflect.Int && took.Kind() == reflect.Int64 {
		iterations.SetInt(int64(p.iterations))
		took.SetInt(int64(p.took))
	}
}

// serveGlimpses answers requests until one is for a whole turn, and reports whether b is then as it was found.
//
// It calls the benchmark's function directly, since the collection that package
// testing forces before each call would take several times as long as a glimpse.
func (s *server) serveGlimpses(b *testing.B, benchmark func(*testing.B)) bool {
	inside, known := insideOf(b)
	if !known {
		s.blind = true
		return true
	}
	n, count := b.N, int(inside.count.Int())
	glimpse := func() (float64, bool) {
		iterations := s.request.Relay.Iterations
		inside.rewind(iterations, iterations)
		benchmark(b)
		took := b.Elapsed()
		// Clean-ups are for package testing to run, and a time of the benchmark's own making is not the timer's.
		s.blind = b.Failed() || inside.cleanups.Len() > 0 ||
			inside.reported.MapIndex(reflect.ValueOf("ns/op")).IsValid()
		return float64(took) / float64(iterations), !s.blind
	}
	for s.running && s.request.Relay.Laps > 0 {
		s.began = Now() // the collection is not part of it
		started := goroutinesStarted()
		times := s.request.Relay.Run(s.request.Core, glimpse)
		// A glimpse is over before work that it hands to other goroutines is under way.
		s.blind = s.blind || goroutinesStarted()-started > uint64(s.request.Relay.Laps)
		if s.blind {
			return false
		}
		s.reply(Reply{Relayed: true, Glimpses: times})
	}
	if s.running {
		runtime.GC()
	}
	inside.rewind(n, count)
	return true
}

// goroutinesStarted is always 0 before Go 1.26.
func goroutinesStarted() uint64 {
	count := []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}
	metrics.Read(count)
	if count[0].Value.Kind() != metrics.KindUint64 {
		return 0
	}
	return count[0].Value.Uint64()
}

// insides are the unexported fields of a [testing.B] that the driver needs.
type insides struct {
	b *testing.B
	// count is what b.Loop counts to, and loop how far it is. Go has no loop before 1.24.
	count, loop        reflect.Value
	cleanups, reported reflect.Value
}

// insideOf is false for a version of Go whose fields are not the expected ones.
func insideOf(b *testing.B) (insides, bool) {
	fields := reflect.ValueOf(b).Elem()
	inside := insides{b: b, cleanups: fields.FieldByName("cleanups"), reported: fields.FieldByName("extra")}
	if benchTime := fields.FieldByName("benchTime"); benchTime.Kind() == reflect.Struct {
		inside.count = settable(benchTime.FieldByName("n"))
	}
	inside.loop = settable(fields.FieldByName("loop"))
	_, loops := interface{}(b).(interface{ Loop() bool })
	return inside, inside.count.Kind() == reflect.Int && inside.loop.IsValid() == loops &&
		inside.cleanups.Kind() == reflect.Slice && inside.reported.Kind() == reflect.Map
}

func settable(field reflect.Value) reflect.Value {
	if !field.IsValid() {
		return field
	}
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

// rewind prepares for a call in which a b.N loop runs n times, and b.Loop count times.
func (i insides) rewind(n, count int) {
	i.b.N = n //nolint:staticcheck // here the driver stands in for package testing
	i.count.SetInt(int64(count))
	if i.loop.IsValid() {
		i.loop.Set(reflect.Zero(i.loop.Type()))
	}
	i.b.ResetTimer()
	i.b.StartTimer()
}
