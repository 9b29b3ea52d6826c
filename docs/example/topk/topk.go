// Package topk finds the k largest of n numbers, largest first.
package topk

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// Sort puts all the numbers in order, and takes the first k.
//
//puzzlebench:variant baseline label="sort"
func Sort[T cmp.Ordered](xs []T, k int) []T {
	slices.Sort(xs)
	top := xs[len(xs)-k:]
	slices.Reverse(top)
	return top
}

// Heap keeps the k largest so far, with the least of them on top. Most numbers cost it one comparison.
//
//puzzlebench:variant improves=Sort label="heap"
func Heap[T cmp.Ordered](xs []T, k int) []T {
	heap := slices.Clone(xs[:k])
	for i := k/2 - 1; i >= 0; i-- {
		siftDown(heap, i)
	}
	for _, x := range xs[k:] {
		if x > heap[0] {
			heap[0] = x
			siftDown(heap, 0)
		}
	}
	return Sort(heap, k)
}

func siftDown[T cmp.Ordered](heap []T, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1] < heap[child] {
			child++
		}
		if heap[i] <= heap[child] {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}

// Quickselect partitions in place until the k largest stand at the end, and sorts only those.
//
//puzzlebench:variant improves=Sort label="quickselect"
func Quickselect[T cmp.Ordered](xs []T, k int) []T {
	border := len(xs) - k
	for low, high := 0, len(xs)-1; low < high; {
		if middle := partition(xs, low, high); border <= middle {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return Sort(xs[border:], k)
}

// partition is Hoare's. Nothing up to the index that it returns is larger than anything after it.
func partition[T cmp.Ordered](xs []T, low, high int) int {
	pivot := xs[low+(high-low)/2]
	for i, j := low, high; ; i, j = i+1, j-1 {
		for xs[i] < pivot {
			i++
		}
		for xs[j] > pivot {
			j--
		}
		if i >= j {
			return j
		}
		xs[i], xs[j] = xs[j], xs[i]
	}
}

// Random numbers.
//
//puzzlebench:workload sizes=1e3,1e4,1e5,1e6 k=1,30,1000
func Random(size, k int, rng *rand.Rand) ([]int, int) {
	xs := make([]int, size)
	for i := range xs {
		xs[i] = rng.Int()
	}
	return xs, k
}

// Ascending numbers, each of which is the largest so far.
//
//puzzlebench:workload sizes=1e3,1e4,1e5,1e6 k=1,30,1000
func Ascending(size, k int, rng *rand.Rand) ([]int, int) {
	xs := make([]int, size)
	for i := 1; i < size; i++ {
		xs[i] = xs[i-1] + 1 + rng.IntN(10)
	}
	return xs, k
}

// Ten different numbers, over and over.
//
//puzzlebench:workload sizes=1e3,1e4,1e5,1e6 k=1,30,1000
func Ten(size, k int, rng *rand.Rand) ([]int, int) {
	xs := make([]int, size)
	for i := range xs {
		xs[i] = rng.IntN(10)
	}
	return xs, k
}
