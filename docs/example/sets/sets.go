// Package sets builds a set of numbers once, and asks it often whether it has one.
package sets

import (
	"math/rand/v2"
	"slices"
)

// Map is Go's own hash table.
type Map map[int]struct{}

// NewMap puts each key into a map that has room for all.
func NewMap(keys []int) Map {
	m := make(Map, len(keys))
	for _, key := range keys {
		m[key] = struct{}{}
	}
	return m
}

// Has hashes the key.
//
//puzzlebench:variant baseline build=NewMap label="map"
func (m Map) Has(key int) bool {
	_, has := m[key]
	return has
}

// Sorted is the keys in order.
type Sorted []int

// NewSorted sorts the keys where they are.
func NewSorted(keys []int) Sorted {
	slices.Sort(keys)
	return keys
}

// Has searches by halving.
//
//puzzlebench:variant build=NewSorted label="sorted slice"
func (s Sorted) Has(key int) bool {
	_, has := slices.BinarySearch(s, key)
	return has
}

// Bits has one for every number up to the largest key.
type Bits []uint64

// NewBits sets the bit of each key.
func NewBits(keys []int) Bits {
	b := make(Bits, slices.Max(keys)/64+1)
	for _, key := range keys {
		b[key/64] |= 1 << (key % 64)
	}
	return b
}

// Has tests one bit.
//
//puzzlebench:variant build=NewBits label="bit set"
func (b Bits) Has(key int) bool { return key/64 < len(b) && b[key/64]>>(key%64)&1 == 1 }

// Dense keys, which are about one number in four.
//
//puzzlebench:workload sizes=100,1e3,1e4,1e5,1e6
func Dense(size int, rng *rand.Rand) []int { return below(4*size, size, rng) }

// Sparse keys, which are about one number in a thousand.
//
//puzzlebench:workload sizes=100,1e3,1e4,1e5,1e6
func Sparse(size int, rng *rand.Rand) []int { return below(1000*size, size, rng) }

func below(limit, size int, rng *rand.Rand) []int {
	keys := make([]int, size)
	for i := range keys {
		keys[i] = rng.IntN(limit)
	}
	return keys
}

// Keys asks for one that is there or, as often, for the number after it.
//
//puzzlebench:queries
func Keys(keys []int, rng *rand.Rand) int { return keys[rng.IntN(len(keys))] + rng.IntN(2) }
