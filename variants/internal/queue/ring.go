package queue

// Ring reuses its slots. Its length is a power of two, so wrapping is a mask.
type Ring struct {
	items      []int32
	head, tail int // count pops and pushes
}

// Len returns the number of waiting values.
func (q *Ring) Len() int { return q.tail - q.head }

// Push adds v at the back.
func (q *Ring) Push(v int32) {
	if q.tail-q.head == len(q.items) {
		// With two copies end to end, every value is in place under the wider mask too.
		grown := make([]int32, max(2*len(q.items), 2))
		copy(grown[copy(grown, q.items):], q.items)
		q.items = grown
	}
	q.items[q.tail&(len(q.items)-1)] = v
	q.tail++
}

// Pop removes the front value in O(1).
func (q *Ring) Pop() int32 {
	v := q.items[q.head&(len(q.items)-1)]
	q.head++
	return v
}
