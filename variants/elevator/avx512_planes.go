package elevator

// AVX-512 that turns 512 digits on their side, so that one instruction works on a bit of each.
// A digit d costs min(d, 9−d), and every change between a low digit and a high one costs one move more.
// A 4 or 5 with a change on both sides can save one of the two, and in a run of those every second one does.
// So two bits a digit are enough, and the neighbours are found by a shift of those, with no load of their own.
//
// Cost: O(digits) time, at 9 instructions for 64 digits, and no memory.
//
//puzzlebench:variant name=avx512-planes label="bit planes in AVX-512" improves=avx512-runs
//puzzlebench:variant needs=NeedsBitPlanes show=planes_amd64.s
func SolvePlanes(s Storey) int {
	const fewestBatches = 2 // below that, the tail and the loop's constants cost more than the loop saves
	batches := len(s) / batchDigits
	if batches < fewestBatches {
		return SolveWideRuns(s)
	}
	// At least one zero follows the last digit, and ends a run of high ones.
	var tail [batchDigits]byte
	copy(tail[:], s[batches*batchDigits:])
	return planeBatches(&s[0], batches, &tail)
}

// batchDigits is the bits of a vector.
const batchDigits = 512
