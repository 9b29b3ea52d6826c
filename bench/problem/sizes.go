package problem

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func readSize(text string) (int64, error) {
	size, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || size < 1 || size > 1<<53 || size != math.Trunc(size) {
		return 0, fmt.Errorf("%q is not a size; write a whole number from 1, such as 5000 or 1e6", text)
	}
	return int64(size), nil
}

// readSizes reads a list of sizes and ranges.
func readSizes(text string) (sizes []int64, _ error) {
	for piece := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(piece, "..")
		from, err := readSize(first)
		to := from
		if isRange && err == nil {
			to, err = readSize(last)
		}
		if err == nil && to < from {
			err = errors.New("a range has its smaller end first")
		}
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, sizesBetween(from, to)...)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes), nil
}

// sizesBetween has both ends. A wide range goes by 1, 3, 10, and a narrow one in even steps on a log scale.
func sizesBetween(from, to int64) []int64 {
	const wide, steps, apart = 100, 7, 1.4
	sizes, ratio := []int64{from}, float64(to)/float64(from)
	for power := int64(1); ratio >= wide && power < to; power *= 10 {
		for _, size := range []int64{power, 3 * power} {
			if float64(size) > apart*float64(from) && apart*float64(size) < float64(to) {
				sizes = append(sizes, size)
			}
		}
	}
	for i := 1.0; ratio < wide && i < steps; i++ {
		sizes = append(sizes, int64(math.Round(float64(from)*math.Pow(ratio, i/steps))))
	}
	return slices.Compact(append(sizes, to))
}

// readValues reads those of a further parameter, and spells each as it stands in a name.
func readValues(text string) (values []string, _ error) {
	for piece := range strings.SplitSeq(text, ",") {
		number, notNumber := strconv.ParseFloat(strings.ReplaceAll(piece, "_", ""), 64)
		switch {
		case plainWord.MatchString(piece):
			values = append(values, piece)
		case notNumber == nil && !math.IsInf(number, 0):
			values = append(values, strconv.FormatFloat(number, 'f', -1, 64))
		case strings.Contains(piece, ".."):
			sizes, err := readSizes(piece)
			if err != nil {
				return nil, err
			}
			for _, size := range sizes {
				values = append(values, fmt.Sprint(size))
			}
		default:
			return nil, fmt.Errorf("%q is no value; write a number, a range such as 1..1e4, or a word", piece)
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(values)))) < len(values) {
		return nil, errors.New("a value is there twice")
	}
	return values, nil
}
