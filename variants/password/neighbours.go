package password

// neighbourList has room for every digit in every place.
type neighbourList [10 * maxDigits]int32

// fill lists the numbers that differ from v in one digit, last digit first, with no leading zero.
func (list *neighbourList) fill(v, limit int32) []int32 {
	count := 0
	for place := int32(1); place < limit; place *= 10 {
		cleared := v - v/place%10*place
		first := int32(0)
		if place*10 == limit {
			first = 1
		}
		for digit := first; digit <= 9; digit++ {
			if next := cleared + digit*place; next != v {
				list[count] = next
				count++
			}
		}
	}
	return list[:count]
}
