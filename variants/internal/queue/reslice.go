package queue

// Reslice dequeues by moving the start of the slice; append leaves the dead front behind when it grows.
type Reslice struct{ items []int32 }

// Len returns the number of waiting values.
func (q *Reslice) Len() int { return len(q.items) }

// Push adds v at the back.
func (q *Reslice) Push(v int32) { q.items = append(q.items, v) }

// Pop removes the front value in O(1).
func (q *Reslice) Pop() int32 {
	v := q.items[0]
	q.items = q.items[1:]
	return v
}
