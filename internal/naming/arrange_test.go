package naming

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"puzzlebench/internal/record"
)

func fileOf(name, cases string) *record.File {
	file := &record.File{Name: name}
	for name := range strings.FieldsSeq(cases) {
		file.Cells = append(file.Cells, &record.Cell{Name: name, Procs: 1})
	}
	return file
}

func places(t *testing.T, layout record.Layout, files ...*record.File) string {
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
		if got := places(t, record.Layout{}, fileOf("f", "A/fast/"+segment+" A/slow/"+other)); !strings.HasPrefix(got, fmt.Sprintf("A|fast|%d A|slow|", size)) {
			t.Errorf("%s: got %s", segment, got)
		}
	}
}

func TestVariantsAndGroups(t *testing.T) {
	for _, c := range []struct {
		layout      record.Layout
		names, want string
	}{
		{record.Layout{}, "A/impl=x/n=1 A/impl=y/n=2", "A|x|1 A|y|2"},
		{record.Layout{}, "Md5/1 Md5/2 Sha/1", "Benchmarks by size|Md5|1 Benchmarks by size|Md5|2 Benchmarks by size|Sha|1"},
		{record.Layout{}, "A/impl=x/mode=r/n=1 A/impl=x/mode=w/n=2", "A/mode=r|x|1 A/mode=w|x|2"},
		{record.Layout{}, "Get Put", "Benchmarks|Get|0 Benchmarks|Put|0"},
		{record.Layout{}, "Sort10 Sort100 Sort1000", "Sort|Sort|10 Sort|Sort|100 Sort|Sort|1000"},
		{record.Layout{}, "A/x/1kB A/x/1024 A/y/8", "A|x|1024 A|x #2|1024 A|y|8"},
		{record.Layout{X: "w", Series: "n"}, "A/n=1/w=5 A/n=2/w=6", "A|1|5 A|2|6"},
		{record.Layout{X: "size"}, "Total", `--x "size" is not a key with numbers in these results; choose from procs`},
	} {
		if got := places(t, c.layout, fileOf("f", c.names)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.names, got, c.want)
		}
	}
}

func TestTheFileNamesTheVariantWhenNothingElseDoes(t *testing.T) {
	got := places(t, record.Layout{}, fileOf("dir/ring.txt", "Fill/1 Fill/2"), fileOf("dir/list.txt", "Fill/1"))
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
	f.Fuzz(func(t *testing.T, names string) {
		placements, err := Arrange([]*record.File{fileOf("f", names)}, record.Layout{})
		if err != nil {
			t.Fatal(err)
		}
		taken := map[string]bool{}
		for _, p := range placements {
			place := fmt.Sprintf("%q %q %v", p.Group, p.Variant, p.Size)
			if taken[place] || p.Group == "" || p.Variant == "" || !(p.Size >= 0) || math.IsInf(p.Size, 0) {
				t.Fatalf("%q is put at %s", p.Cell.Name, place)
			}
			taken[place] = true
		}
	})
}
