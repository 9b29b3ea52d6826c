package queue

// Shift dequeues by copying every other value down one place.
type Shift struct{ items []int32 }

// Len returns the number of waiting values.
func (q *Shift) Len() int { return len(q.items) }

// Push adds v at the back.
func (q *Shift) Push(v int32) { q.items = append(q.items, v) }

// Pop removes the front value in O(n).
func (q *Shift) Pop() int32 {
	v := q.items[0]
	q.items = q.items[:copy(q.items, q.items[1:])]
	return v
}
