package convert

// Oracle relaxes the three edges out of each value in ascending order. Every
// edge leads upward, so a value's distance is final when its turn comes.
//
//puzzlebench:oracle
func Oracle(in Input) int {
	if in.x > in.y {
		return NoWay
	}
	distance := make([]int, in.y+1)
	for i := range distance {
		distance[i] = NoWay
	}
	distance[in.x] = 0
	for v := in.x; v < in.y; v++ {
		if distance[v] == NoWay {
			continue
		}
		for _, next := range []int64{v + in.n, 2 * v, 3 * v} {
			if next <= in.y && (distance[next] == NoWay || distance[v]+1 < distance[next]) {
				distance[next] = distance[v] + 1
			}
		}
	}
	return distance[in.y]
}
