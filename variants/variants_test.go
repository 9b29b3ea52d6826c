package variants_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"puzzlebench/variants"
	"puzzlebench/variants/convert"
	"puzzlebench/variants/elevator"
	"puzzlebench/variants/password"
)

var puzzles = []variants.Puzzle{convert.Puzzle(), password.Puzzle(), elevator.Puzzle()}

func TestEveryVariantAgreesWithItsOracle(t *testing.T) {
	for _, puzzle := range puzzles {
		t.Run(puzzle.Function(), func(t *testing.T) {
			t.Parallel()
			verdicts, err := puzzle.Verify()
			if err != nil {
				t.Fatal(err)
			}
			for _, v := range verdicts {
				if !v.AsExpected() || v.Unavailable == "" && v.Checked < 8000 {
					t.Errorf("%+v", v)
				}
				if v.Role == variants.CounterExample &&
					(v.Wrong != 7115 || v.Checked != 71981 || v.FirstWrong != "1 4 2 gives -1, not 2") {
					t.Errorf("the counter-example is not the published one: %+v", v)
				}
			}
		})
	}
}

func TestDescriptionsAreWhole(t *testing.T) {
	for _, puzzle := range puzzles {
		d := puzzle.Describe()
		var timed []string
		for _, v := range d.Variants {
			if !strings.Contains(v.Idea, "Cost:") || !strings.Contains(v.Source, strconv.Quote(v.Name)) ||
				v.Label == "" {
				t.Errorf("%s %s needs a label, and a file of its own that opens with its idea and its cost",
					d.Name, v.Name)
			}
		}
		for _, form := range d.Problem.Variants {
			timed = append(timed, form.Name)
		}
		for _, c := range d.Comparisons {
			if !slices.Contains(c.Variants, c.Baseline) ||
				slices.ContainsFunc(c.Variants, func(name string) bool { return !slices.Contains(timed, name) }) {
				t.Errorf("%s: comparison %s lacks its baseline or names an unknown variant", d.Name, c.Name)
			}
		}
	}
}

func TestTheQueuesAndTablesReachAMillion(t *testing.T) {
	essential := 0
	for _, c := range convert.Puzzle().Cases() {
		if c.Keep {
			if _, err := c.Load(); err != nil || c.Size != 1_000_000 {
				t.Errorf("%s: %v", c.Name, err)
			}
			essential++
		}
	}
	if essential != 6*3 {
		t.Errorf("%d essential cases, want six variants in three workloads", essential)
	}
}

// A case costs up to a third of a second, and what does not fit is cut from the large end of every curve.
func TestAPreviewIsFewEnoughCasesToReachItsLargestSizes(t *testing.T) {
	const most = 110
	cases := 0
	for _, puzzle := range puzzles {
		sizes := map[float64]bool{}
		for _, c := range puzzle.Cases() {
			if c.Quick {
				cases, sizes[c.Size] = cases+1, true
			}
		}
		if len(sizes) < 3 {
			t.Errorf("%s has no curve in a preview: %v", puzzle.Function(), sizes)
		}
	}
	if cases > most {
		t.Errorf("a preview has %d cases", cases)
	}
}

func TestATightBudgetServesEveryCaseThatAStudyTimes(t *testing.T) {
	for _, puzzle := range puzzles {
		d := puzzle.Describe()
		study, err := os.ReadFile("../reports/studies/" + d.Name + ".md.tmpl")
		all := func(pattern string) [][]string {
			return regexp.MustCompile(pattern).FindAllStringSubmatch(string(study), -1)
		}
		families := map[string]string{} // by the template's variable
		for _, family := range all(`(\$\w+) := "(\w+/workload=\w+)"`) {
			families[family[1]] = family[2]
		}
		quoted, cases := all(`case (\$\w+) "([\w-]+)" (\w+)`), puzzle.Cases()
		if err != nil || len(quoted) == 0 {
			t.Fatalf("%s: no cases found: %v", d.Name, err)
		}
		for _, words := range quoted {
			series := families[words[1]] + "/variant=" + words[2]
			size, _ := strconv.ParseFloat(words[3], 64)
			// A curve has no gaps, so a headline serves every size below it.
			serves := func(c variants.Case) bool {
				return c.Series == series && c.Size >= size
			}
			if size == 0 || !slices.ContainsFunc(cases, serves) {
				t.Errorf("%s: %s is on no headline's curve, so a slow machine may leave it out", d.Name, words[0])
			}
		}
	}
}

type number int

func (n number) Size() int64    { return int64(n) }
func (n number) String() string { return strconv.Itoa(int(n)) }

func TestVerifyCatchesAWrongVariantAndAWrongOracle(t *testing.T) {
	doubling := &variants.Definition[number]{
		Variants: []variants.Variant[number]{
			{Name: "sloppy", MaxSize: 100, Solve: func(n number) int { return 2 * int(n) % 14 }},
		},
		Oracle: func(n number) int { return 2 * int(n) },
		Small:  slices.Values([]number{5, 6, 7, 8}),
		Large:  func(*rand.Rand) number { return 1 },
	}
	verdicts, err := doubling.Verify()
	if err != nil || verdicts[0].AsExpected() || verdicts[0].FirstWrong != "7 gives 0, not 14" {
		t.Errorf("got %+v, %v", verdicts, err)
	}
	doubling.Examples = []variants.Example[number]{{Input: 2, Answer: 5}}
	if _, err := doubling.Verify(); err == nil {
		t.Error("an oracle that contradicts a published answer passed")
	}
}
