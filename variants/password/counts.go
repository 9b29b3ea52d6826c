package password

import (
	"sync"

	"puzzlebench/variants/internal/queue"
)

func CountSearch(in Input) map[string]float64 { return workOf(in).queue.Counts() }
func CountShift(in Input) map[string]float64  { return workOf(in).queue.ShiftCounts() }

func CountTrials(in Input) map[string]float64 {
	trace := workOf(in)
	counts := trace.queue.Counts()
	counts["candidates"], counts["prime-tests"] = float64(trace.candidates), float64(trace.unseen)
	return counts
}

// traced holds the searches that have been counted. Six variants share each, and one of seven digits takes a second.
var traced = struct {
	sync.Mutex
	work map[Input]*trace
}{work: map[Input]*trace{}}

// workOf is the trace of a search without its parents, which are large.
func workOf(in Input) *trace {
	traced.Lock()
	defer traced.Unlock()
	if traced.work[in] == nil {
		t := traceSearch(in)
		t.parent = nil
		traced.work[in] = t
	}
	return traced.work[in]
}

// CountBidirectional reads the counts off the marks that the search leaves behind.
func CountBidirectional(in Input) map[string]float64 {
	var search meeting
	search.run(in)
	var tested, reached float64
	for _, decade := range search.marks {
		for ; decade != 0; decade >>= 2 {
			if decade&3 != untested {
				tested++
			}
			if decade&3 == forward || decade&3 == backward {
				reached++
			}
		}
	}
	return map[string]float64{"prime-tests": tested, "reached": reached}
}

// trace is the one-way BFS with everything written down.
type trace struct {
	queue              queue.Tally
	parent             []int32 // 0 for a number not reached
	candidates, unseen int
}

func traceSearch(in Input) *trace {
	limit := powerOfTen(in.digits)
	composite := sieve(limit)
	t := &trace{parent: make([]int32, limit)}
	t.parent[in.from] = in.from
	var neighbours neighbourList
	for t.queue.Push(in.from); t.queue.Len() > 0; {
		v := t.queue.Pop()
		if v == in.to {
			break
		}
		for _, next := range neighbours.fill(v, limit) {
			t.candidates++
			if t.parent[next] != 0 {
				continue
			}
			t.unseen++
			if !composite[next] {
				t.parent[next] = v
				t.queue.Push(next)
			}
		}
	}
	return t
}
