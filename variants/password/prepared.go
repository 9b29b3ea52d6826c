package password

import "slices"

// Graph numbers the primes in ascending order. It serves one query at a time.
type Graph struct {
	limit  int32
	primes []int32
	first  []int32 // prime i's neighbours are edges[first[i]:first[i+1]]
	edges  []int32

	// Each query takes two new stamps, one a side, so nothing needs clearing.
	stamps          []uint64
	lastStamp       uint64
	near, far, next []int32
}

// BuildGraph joins all primes of one length.
func BuildGraph(digits int) *Graph {
	g := &Graph{limit: powerOfTen(int64(digits)), first: []int32{0}}
	composite := sieve(g.limit)
	number := make([]int32, g.limit/2) // of the odd prime v, at v/2
	for v := g.limit/10 + 1; v < g.limit; v += 2 {
		if !composite[v] {
			number[v/2] = int32(len(g.primes))
			g.primes = append(g.primes, v)
		}
	}
	var neighbours neighbourList
	for _, prime := range g.primes {
		for _, next := range neighbours.fill(prime, g.limit) {
			if !composite[next] {
				g.edges = append(g.edges, number[next/2])
			}
		}
		g.first = append(g.first, int32(len(g.edges)))
	}
	g.stamps = make([]uint64, len(g.primes))
	return g
}

// Builds the graph of all primes of one length once, then answers each query by
// a bidirectional search over its edges. It is the one variant that keeps
// something between calls, so building and querying are timed apart, and
// neither is ranked against variants that do the whole job.
//
// Cost: building is like one full sieve search; a query touches a few hundred primes and allocates nothing.
//
//puzzlebench:variant name=prepared label="prepared graph" build=BuildGraph
func (g *Graph) Query(in Input) int {
	if in.from == in.to {
		return 0
	}
	target, isPrime := slices.BinarySearch(g.primes, in.to)
	if !isPrime {
		return NoWay
	}
	mine, theirs := g.lastStamp+1, g.lastStamp+2
	g.lastStamp += 2
	steps := g.enter(in.from)
	for _, i := range g.near {
		g.stamps[i] = mine
	}
	if g.stamps[target] == mine {
		return steps
	}
	g.stamps[target], g.far = theirs, append(g.far[:0], int32(target))
	for len(g.near) > 0 {
		steps++
		if len(g.near) > len(g.far) {
			g.near, g.far, mine, theirs = g.far, g.near, theirs, mine
		}
		g.next = g.next[:0]
		for _, i := range g.near {
			for _, j := range g.edges[g.first[i]:g.first[i+1]] {
				if g.stamps[j] == theirs {
					return steps
				}
				if g.stamps[j] != mine {
					g.stamps[j], g.next = mine, append(g.next, j)
				}
			}
		}
		g.near, g.next = g.next, g.near
	}
	return NoWay
}

// enter sets the first frontier and returns the steps it took: a composite start is outside the graph.
func (g *Graph) enter(from int32) (steps int) {
	g.near = g.near[:0]
	if i, isPrime := slices.BinarySearch(g.primes, from); isPrime {
		g.near = append(g.near, int32(i))
		return 0
	}
	var neighbours neighbourList
	for _, next := range neighbours.fill(from, g.limit) {
		if i, isPrime := slices.BinarySearch(g.primes, next); isPrime {
			g.near = append(g.near, int32(i))
		}
	}
	return 1
}
