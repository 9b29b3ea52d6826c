package naming

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"puzzlebench/bench/results"
)

func fileOf(name, cases string) *results.File {
	file := &results.File{Name: name}
	for name := range strings.FieldsSeq(cases) {
		file.Cells = append(file.Cells, &results.Cell{Name: name, Procs: 1})
	}
	return file
}

func places(t *testing.T, layout results.Layout, files ...*results.File) string {
	t.Helper()
	placements, err := Arrange(files, layout)
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, p := range placements {
		all = append(all, fmt.Sprintf("%s|%s|%.0f", p.Group, p.Variant, p.Size))
	}
	return strings.Join(all, " ")
}

func TestSizesAsPeopleWriteThem(t *testing.T) {
	for segment, size := range map[string]int{
		"n=1000": 1000, "1024": 1024, "size=1kB": 1024, "1e6": 1e6, "size_1024": 1024, "size-1000": 1000, "4_Nodes": 4,
		"10k": 10_000, "2MiB": 2 << 20, "1_000": 1000, "2^10": 1024, "len64": 64,
	} {
		other := strings.NewReplacer("1", "3", "4", "8", "2M", "4M").Replace(segment)
		got := places(t, results.Layout{}, fileOf("f", "A/fast/"+segment+" A/slow/"+other))
		if !strings.HasPrefix(got, fmt.Sprintf("A|fast|%d A|slow|", size)) {
			t.Errorf("%s: got %s", segment, got)
		}
	}
}

func TestVariantsAndGroups(t *testing.T) {
	for _, c := range []struct {
		layout      results.Layout
		names, want string
	}{
		{results.Layout{}, "A/impl=x/n=1 A/impl=y/n=2", "A|x|1 A|y|2"},
		{results.Layout{}, "Md5/1 Md5/2 Sha/1", "Benchmarks by size|Md5|1 Benchmarks by size|Md5|2 Benchmarks " +
			"by size|Sha|1"},
		{results.Layout{}, "A/impl=x/mode=r/n=1 A/impl=x/mode=w/n=2", "A/mode=r|x|1 A/mode=w|x|2"},
		{results.Layout{}, "Get Put", "Benchmarks|Get|0 Benchmarks|Put|0"},
		{results.Layout{}, "Sort10 Sort100 Sort1000", "Sort|Sort|10 Sort|Sort|100 Sort|Sort|1000"},
		{results.Layout{}, "A/x/1kB A/x/1024 A/y/8", "A|x|1024 A|x #2|1024 A|y|8"},
		{results.Layout{X: "w", Series: "n"}, "A/n=1/w=5 A/n=2/w=6", "A|1|5 A|2|6"},
		{results.Layout{X: "size"}, "Total", `--x "size" is not a key with numbers in these results; choose from procs`},
	} {
		if got := places(t, c.layout, fileOf("f", c.names)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.names, got, c.want)
		}
	}
}

func TestTheFileNamesTheVariantWhenNothingElseDoes(t *testing.T) {
	got := places(t, results.Layout{}, fileOf("dir/ring.txt", "Fill/1 Fill/2"), fileOf("dir/list.txt", "Fill/1"))
	if want := "Fill|ring|1 Fill|ring|2 Fill|list|1"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"bfs-index", "bfs-ring", "dp-array", "dp-map"}
	for typed, want := range map[string]string{"bfs-rnig": "bfs-ring", "ARRAY": "dp-array"} {
		if got := Nearest(typed, names); got[0] != want {
			t.Errorf("%s: got %s", typed, got)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("A/n=1000/x A/l=256_n=10/y Sort10 /4_Nodes A/size-1e400 A/n=1/n=2 A/func=1/1=2/b")
	f.Add(
		"X_Get X_Put Y_Get Y_Put ABy MarshalByA MarshalByB G/a_b_k=1% G/a_c_k=-2#01 G/:B:n=1:,m=2x2 H/Small H/1ms " +
			"ELarge ESmall",
	)
	f.Fuzz(func(t *testing.T, names string) {
		placements, err := Arrange([]*results.File{fileOf("f", names)}, results.Layout{})
		if err != nil {
			t.Fatal(err)
		}
		taken := map[string]bool{}
		for _, p := range placements {
			place := fmt.Sprintf("%q %q %v", p.Group, p.Variant, p.Size)
			if taken[place] || p.Group == "" || p.Variant == "" || math.IsNaN(p.Size) || math.IsInf(p.Size, 0) {
				t.Fatalf("%q is put at %s", p.Cell.Name, place)
			}
			taken[place] = true
		}
	})
}

func TestTheWholeSetShowsWhereNamesAreCut(t *testing.T) {
	for names, want := range map[string]string{
		"Oak_Static Elm_Static Ash_Static Oak_Param5 Elm_Param5": "Static|Oak|0 Static|Elm|0 Static|Ash|0 " +
			"Param5|Oak|0 Param5|Elm|0",
		"Pack_Oak Pack_Elm Pack_Ash Peel_Oak Peel_Elm": "Pack|Oak|0 Pack|Elm|0 Pack|Ash|0 Peel|Oak|0 Peel|Elm|0",
		"PackByOak PeelByOak PackByElmTree PeelByElmTree PackByAsh PeelByAsh": "PackBy|Oak|0 PeelBy|Oak|0 " +
			"PackBy|ElmTree|0 PeelBy|ElmTree|0 PackBy|Ash|0 PeelBy|Ash|0",
		"Oak/Get Oak/Put Elm/Get Elm/Put Ash/Get Ash/Put": "Benchmarks/Get|Oak|0 Benchmarks/Put|Oak|0 " +
			"Benchmarks/Get|Elm|0 Benchmarks/Put|Elm|0 Benchmarks/Get|Ash|0 Benchmarks/Put|Ash|0",
		"A/oak A/elm B/oak B/elm C/oak C/elm":        "A|oak|0 A|elm|0 B|oak|0 B|elm|0 C|oak|0 C|elm|0",
		"A/x/oak A/x/elm A/x/ash A/y/oak A/y/elm":    "A/x|oak|0 A/x|elm|0 A/x|ash|0 A/y|oak|0 A/y|elm|0",
		"A/Zap A/apex/log A/go-kit/kit/log A/rs/log": "A|Zap|0 A|apex/log|0 A|go-kit/kit/log|0 A|rs/log|0",
		"A/apex/log/8 A/rs/zero/8 A/rs/zero/9":       "A|apex/log|8 A|rs/zero|8 A|rs/zero|9",
		"A/x/oak A/x/elm":                            "A/x|oak|0 A/x|elm|0",
		"A/32B-md5 A/32B-fnv A/1kB-fnv":              "A|md5|32 A|fnv|32 A|fnv|1024",
		"A/RowSize1k A/ZipRowSize1k A/RowSize9k":     "A|RowSize|1000 A|ZipRowSize|1000 A|RowSize|9000",
		"A_1st A_2nd A_3rd A_4th B_1st B_2nd B_3rd C_1st": "1st|A|0 2nd|A|0 3rd|A|0 4th|A|0 1st|B|0 " +
			"2nd|B|0 3rd|B|0 1st|C|0",
		"OakRead OakWrite RedElmRead RedElmWrite": "Read|Oak|0 Write|Oak|0 Read|RedElm|0 Write|RedElm|0",
		"Sum_Loop_Int Sum_Generic_Int Sum_Loop_Float " +
			"Sum_Generic_Float": "Sum_Int|Loop|0 Sum_Int|Generic|0 Sum_Float|Loop|0 Sum_Float|Generic|0",
		"A/:Oak:size=1:p=0.5: A/:Elm:size=2:p=0.5":    "A/p=0.5|Oak|1 A/p=0.5|Elm|2",
		"A/oak,n=1 A/elm,n=2":                         "A|oak|1 A|elm|2",
		"A/x_oak_r=9%,w=1% A/x_elm_r=1%,w=9%":         "A/r=9%/w=1%|oak|0 A/r=1%/w=9%|elm|0",
		"A/r=9%,w=1% A/r=5%,w=5% A/r=1%,w=9%":         "A|A|9 A|A|5 A|A|1",
		"A/n=1 A/n=2 A/n=1#01 A/n=2#01":               "A|A|1 A|A|2 A|A #2|1 A|A #2|2",
		"A/level=-2 A/level=3":                        "A|A|-2 A|A|3",
		"A/oak/8_2 A/oak/64_2 A/elm/8_256":            "A/2|oak|8 A/2|oak|64 A/256|elm|8",
		"A/oak/5%_used A/oak/25%_used A/elm/75%_used": "A|oak|5 A|oak|25 A|elm|75",
		"A/oak/[2_3] A/elm/[4_4]":                     "A|oak|6 A|elm|16",
		"Oak5Items Oak500Items":                       "Oak|Oak|5 Oak|Oak|500",
		"A/by=: A/by=, A/by=x;":                       "A|:|0 A|,|0 A|x;|0",
		"A//x/ A//x":                                  "A|/x/|0 A|/x|0",
		"A/2s A/1m0s":                                 "A|A|2 A|A|60",
		"A/8x8 A/4x2x3":                               "A|A|64 A|A|24",
		"A/Large/oak A/Tiny/oak A/Tiny/elm":           "A|oak|11 A|oak|2 A|elm|2",
		"Hard1 Hard2 Hard3":                           "Benchmarks|Hard1|0 Benchmarks|Hard2|0 Benchmarks|Hard3|0",
		"Oak_All Elm_All Ash_All Fir_All": "Benchmarks|Oak_All|0 " +
			"Benchmarks|Elm_All|0 Benchmarks|Ash_All|0 Benchmarks|Fir_All|0",
	} {
		if got := places(t, results.Layout{}, fileOf("f", names)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", names, got, want)
		}
	}
}

func TestOnlyTheAuthorMakesRivals(t *testing.T) {
	for _, c := range []struct {
		names   string
		layout  results.Layout
		guessed bool
	}{
		{"BubbleSort QuickSort", results.Layout{}, true},
		{"A/oak A/elm", results.Layout{}, true},
		{"A/input=oak A/input=elm", results.Layout{}, true},
		{"Oak_Get Elm_Get Oak_Put Elm_Put", results.Layout{}, true},
		{"A/x_oak_r=1 A/x_elm_r=1", results.Layout{}, true},
		{"A/oak A/elm", results.Layout{Baseline: "oak", X: "procs"}, false},
		{"A/oak A/elm B/ash B/fir", results.Layout{Baseline: "ash"}, true},
		{"A/oak A/elm B/by=ash B/by=fir", results.Layout{Series: "by"}, true},
		{"A/impl=get A/impl=put", results.Layout{}, false},
		{"Oak Elm", results.Layout{Name: "(?P<variant>.*)"}, false},
	} {
		placements, err := Arrange([]*results.File{fileOf("f", c.names)}, c.layout)
		if err != nil || placements[0].Guessed != c.guessed {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

// The runner measures a group side by side, and the report prints the flag, so confirming must move nothing.
func TestTheSeriesFlagConfirmsAGuessAsItStands(t *testing.T) {
	for _, names := range []string{
		"Oak Elm", "A/oak/1 A/elm/1 A/oak/9", "A/by=oak A/by=elm", "Oak_Get Elm_Get Oak_Put Elm_Put",
		"A/x_oak_r=1 A/x_elm_r=1", "A/oak A/red/elm A/old/ash", "A/x/oak A/x/elm A/x/ash A/y/oak A/y/elm",
		"Oak/Get Oak/Put Elm/Get Elm/Put Ash/Get Ash/Put", "A/8B-oak A/8B-elm A/1kB-oak",
	} {
		file := fileOf("f", names)
		guess, _ := Arrange([]*results.File{file}, results.Layout{})
		flag := results.Layout{Series: guess[0].SeriesKey}
		confirmed, err := Arrange([]*results.File{file}, flag)
		if err != nil || !guess[0].Guessed || confirmed[0].Guessed ||
			places(t, flag, file) != places(t, results.Layout{}, file) {
			t.Errorf("%s: with %+v got %s", names, flag, places(t, flag, file))
		}
	}
}

func TestAProblemsParametersAreKeysWhateverTheirNames(t *testing.T) {
	problem := results.Problem{Function: "Top", SizeKey: "m"}
	file := &results.File{Run: &results.Run{Problems: []results.Problem{problem}}}
	for i, setting := range []results.Setting{"n=1/impl=a", "n=2/impl=a", "n=3/impl=a"} {
		c := problem.CaseAt(results.Place{Workload: "W", Setting: setting, Variant: "Heap", Size: float64(i + 7)})
		file.Cells = append(file.Cells, &results.Cell{Name: c.Name, Place: c.Place, Procs: 1})
	}
	if got := places(t, results.Layout{}, file); !strings.HasPrefix(got, "Top/workload=W/n=1/impl=a|Heap|7 ") {
		t.Errorf("got %s", got)
	}
}

func TestTheUsersExpressionSettlesANameOrSaysWhyNot(t *testing.T) {
	for expression, want := range map[string]string{
		`(?P<variant>.)(?P<job>\D+)(?P<n>\d+)`: "fast|a|10 fast|b|20", `Benchmark(?P<variant>.).*`: "Benchmarks|a|0 Benchmarks|b|0",
		`(?P<variant>.)`: "matches no whole name", `(.*)`: "needs named groups", `(`: "--name: error parsing",
	} {
		got := places(t, results.Layout{Name: expression}, fileOf("f", "afast10 bfast20"))
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s", expression, got)
		}
	}
}
