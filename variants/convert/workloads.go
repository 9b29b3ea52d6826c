package convert

import (
	"math"
	"math/rand/v2"
)

// From x = 1 with n = 1 to the target that needs the most steps.
//
//puzzlebench:workload name=hardest sizes=10..1e6 quick=100,3000,1e5 counts=RealSize
func Hardest(size int, _ *rand.Rand) Input { return Input{1, hardestTarget(int64(size)), 1} }

// From x = 1 with n = 1 to a round target.
//
//puzzlebench:workload name=exact sizes=10..1e6
func Exact(size int, _ *rand.Rand) Input { return Input{1, int64(size), 1} }

// From x = 7 with n = 7 to a target that cannot be reached.
//
//puzzlebench:workload name=unreachable sizes=10..1e6
func Unreachable(size int, _ *rand.Rand) Input { return Input{7, int64(size), 7} }

// Between random x and y, with a random n.
//
//puzzlebench:workload name=random sizes=10,100,1e3,1e4,1e5,1e6 min=2 inputs=32
func Random(size int, rng *rand.Rand) Input {
	y := int64(size - rng.IntN(size/2))
	// Each number of digits is as likely as any other for x and n,
	// since with uniform ones nearly every search would end after a step or two.
	below := func() int64 { return int64(math.Pow(float64(y), rng.Float64())) }
	return Input{below(), y, below()}
}

// RealSize has charts and fits use the target, which [Hardest] chooses below the size.
func RealSize(in Input) map[string]float64 { return map[string]float64{"real-size": float64(in.y)} }

// hardestTarget returns the smallest target up to size that needs the most steps from 1 with n = 1.
func hardestTarget(size int64) int64 {
	steps := make([]uint8, size+1)
	hardest := int64(1)
	for v := int64(2); v <= size; v++ {
		steps[v] = min(steps[v/2]+uint8(v%2), steps[v-1]) + 1
		if v >= 3 {
			steps[v] = min(steps[v], steps[v/3]+uint8(v%3)+1)
		}
		if steps[v] > steps[hardest] {
			hardest = v
		}
	}
	return hardest
}

// SmallInputs are all up to y = 60, smallest first.
//
//puzzlebench:examples
func SmallInputs(try func(Input)) {
	for y := int64(1); y <= 60; y++ {
		for x := int64(1); x <= y; x++ {
			for n := int64(1); n < max(y, 2); n++ {
				try(Input{x, y, n})
			}
		}
	}
}
