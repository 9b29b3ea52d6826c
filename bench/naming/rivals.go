package naming

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A winner is named only among rivals: ways to do one job on one input. Names that tell of other jobs, other inputs
// or other numbers are drawn side by side, and not ranked.

var (
	// jobWords name operations and inputs.
	jobWords = strings.Fields(`add build close compare compress contains count create decode decompress decrypt delete
		dequeue deserialize encode encrypt enqueue equal fill filter find format get has insert iterate load lookup marshal
		match new open parse pop push put query read remove reverse search select serialize set sign store unmarshal update
		verify write peek clear evict del init ` +
		`ascii unicode dense sparse hit miss found missing absent present empty full random sorted reversed ascending
		descending shuffled uniform skewed zipf valid invalid cold warm hot best worst average first middle last mixed
		int uint float string struct reads writes`)
	// workWords may also name a way to do a job, but seldom the one that is compared on a grid.
	workWords = append(strings.Fields(`all append apply byte bytes clone concat copy join merge parallel param params
		range reduce scan sequential serial sort split static sum walk`), jobWords...)
	// jobKeys are those whose values are jobs or inputs, whatever they are called.
	jobKeys = strings.Fields("op operation workload input data dataset corpus text dist distribution pattern scenario")
)

// shareOf is the share of some names that have one of the words, or a word for a size. A word that all have tells nothing.
func shareOf(names, words []string) float64 {
	having, lists := map[string]int{}, map[string][]string{}
	for _, name := range names {
		for _, word := range wordsOf(strings.ReplaceAll(name, "-", "_")) {
			if word = strings.ToLower(strings.TrimRight(word, "0123456789%")); !slices.Contains(lists[name], word) {
				lists[name] = append(lists[name], word)
				having[word]++
			}
		}
	}
	like := 0.0
	for _, list := range lists {
		if slices.ContainsFunc(list, func(word string) bool {
			return having[word] < len(names) && (word == "" || slices.Contains(words, word) || wordSize(word) > 0)
		}) {
			like++
		}
	}
	return like / float64(len(names))
}

func areJobs(key string, values []string) bool {
	const most = 0.5
	return len(values) > 1 && !isVariantWord(key) &&
		(slices.Contains(jobKeys, strings.ToLower(key)) || shareOf(values, jobWords) > most)
}

// markLists finds the groups whose series are not known to be rivals, unless the baseline is one of them.
func markLists(placements []Placement, baseline string) {
	series, packages := map[string]map[string][]float64{}, map[string]map[string]bool{}
	for _, p := range placements {
		if series[p.Group] == nil {
			series[p.Group] = map[string][]float64{}
		}
		sizes := series[p.Group][p.Variant]
		if p.SizeKey != "" {
			sizes = append(sizes, p.Size)
		}
		series[p.Group][p.Variant] = sizes
		if packages[p.Cell.Name] == nil {
			packages[p.Cell.Name] = map[string]bool{}
		}
		packages[p.Cell.Name][p.Cell.Config.Pkg] = true
	}
	listed := map[string]bool{}
	for i, p := range placements {
		if _, known := listed[p.Group]; !known {
			sizes := series[p.Group]
			_, raced := sizes[baseline]
			names := slices.Collect(maps.Keys(sizes))
			doubt := p.byNumber || p.SeriesKey != fileKey && areJobs(p.SeriesKey, names)
			// Functions that go through the same jobs are ways to do them.
			doubt = doubt || p.SeriesKey == functionKey && !p.onJobs && !areRelated(sizes)
			listed[p.Group] = len(names) > 1 && !raced && doubt
		}
		placements[i].Listed = listed[p.Group]
		if len(packages[p.Cell.Name]) > 1 && (listed[p.Group] || len(series[p.Group]) == 1) {
			placements[i].Settle = packageKey
		} else if listed[p.Group] {
			placements[i].Settle = p.SeriesKey
		}
	}
}

// areRelated reports whether functions are versions of one thing: nearly all begin with one word or end with one,
// as BubbleSort and QuickSort do, or all are swept over the same sizes.
// Numbered ones, such as Example1 to Example5, are only a list.
func areRelated(sizes map[string][]float64) bool {
	const fewestNumbered = 3
	counts, numbered := map[string]int{}, 0
	for function, swept := range sizes {
		stem := strings.TrimRight(function, "0123456789")
		if len(function)-len(stem) == 1 && len(swept) == 0 && !bitWidth.MatchString(stem) {
			numbered++
		}
		if words := wordsOf(stem); len(words) > 0 {
			counts["first "+strings.ToLower(words[0])]++
			counts["last "+strings.ToLower(words[len(words)-1])]++
		}
		if len(swept) > 1 {
			counts[fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(swept))))]++
		}
	}
	if numbered == len(sizes) && numbered >= fewestNumbered {
		return false
	}
	most := 0
	for _, count := range counts {
		most = max(most, count)
	}
	return most > 1 && 3*most >= 2*len(sizes)
}
