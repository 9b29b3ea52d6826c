package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/suite"
	"puzzlebench/variants"
)

func TestTheDefaultRunHasEveryCaseThatAStudyCites(t *testing.T) {
	planned := map[string]bool{}
	templates := []string{"../../docs/README.md.tmpl"}
	for _, puzzle := range variants.Puzzles() {
		d, err := problem.ReadTree(variants.Sources(), puzzle.Name)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range suite.Thinned(d.Cases()) {
			planned[fmt.Sprint(c.Series, " ", c.Size)] = c.Outcome.Kind == ""
		}
		templates = append(templates, "../../reports/studies/"+puzzle.Name+".md.tmpl")
	}
	for _, path := range templates {
		text, err := os.ReadFile(path)
		all := func(pattern string) [][]string {
			return regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1)
		}
		groups := map[string]string{} // by the template's variable
		for _, group := range all(`(\$\w+) := "(\w+/workload=\w+)"`) {
			groups[group[1]] = group[2]
		}
		cited := all(`case (\$\w+) "([\w-]+)" (\w+)`)
		if err != nil || len(cited) == 0 {
			t.Fatalf("%s cites no case: %v", path, err)
		}
		for _, words := range cited {
			size, _ := strconv.ParseFloat(words[3], 64)
			if !planned[fmt.Sprint(groups[words[1]]+"/variant="+words[2], " ", size)] {
				t.Errorf("%s: the default run lacks %s", path, words[0])
			}
		}
	}
}
