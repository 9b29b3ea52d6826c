package queue

// Index dequeues by advancing a head index, and so keeps every value it was ever given.
type Index struct {
	items []int32
	head  int
}

// Len returns the number of waiting values.
func (q *Index) Len() int { return len(q.items) - q.head }

// Push adds v at the back.
func (q *Index) Push(v int32) { q.items = append(q.items, v) }

// Pop removes the front value in O(1).
func (q *Index) Pop() int32 {
	v := q.items[q.head]
	q.head++
	return v
}
