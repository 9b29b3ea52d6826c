package queue

// Tally is a queue that counts its traffic. It is never timed.
type Tally struct {
	queue           Reslice
	dequeued, peak  int
	behindTheFronts int // the sum, over all pops, of the values left waiting
}

// Len returns the number of waiting values.
func (q *Tally) Len() int { return q.queue.Len() }

// Push adds v at the back.
func (q *Tally) Push(v int32) {
	q.queue.Push(v)
	q.peak = max(q.peak, q.Len())
}

// Pop removes the front value.
func (q *Tally) Pop() int32 {
	q.dequeued++
	q.behindTheFronts += q.Len() - 1
	return q.queue.Pop()
}

// Counts returns the traffic so far.
func (q *Tally) Counts() map[string]float64 {
	return map[string]float64{"dequeued": float64(q.dequeued), "peak-queue": float64(q.peak)}
}

// ShiftCounts adds what a [Shift] queue copies under the same traffic.
func (q *Tally) ShiftCounts() map[string]float64 {
	const bytesPerValue = 4
	counts := q.Counts()
	counts["moved"] = float64(q.behindTheFronts)
	counts["moved-B"] = float64(q.behindTheFronts) * bytesPerValue
	return counts
}
