package results

import (
	"slices"
	"testing"
)

func TestSettingsNameCases(t *testing.T) {
	w := Workload{Name: "Random", Parameters: []Parameter{{"k", []string{"1", "100"}}, {"load", []string{"0.5"}}}}
	settings := w.Settings()
	if want := []Setting{"k=1/load=0.5", "k=100/load=0.5"}; !slices.Equal(settings, want) {
		t.Fatalf("settings are %q, want %q", settings, want)
	}
	if got, want := settings[1].Pairs(), []Pair{{"k", "100"}, {"load", "0.5"}}; !slices.Equal(got, want) {
		t.Errorf("pairs are %v, want %v", got, want)
	}
	p := Problem{Function: "Topk", SizeKey: "n"}
	c := p.CaseAt(Place{Workload: w.Name, Setting: settings[1], Variant: "Heap", Size: 1e6})
	if want := "Topk/workload=Random/k=100/load=0.5/variant=Heap/n=1000000"; c.Name != want {
		t.Errorf("the name is %s, want %s", c.Name, want)
	}
	if got, want := p.Case("Random", "Heap", 10).Name, "Topk/workload=Random/variant=Heap/n=10"; got != want {
		t.Errorf("with no parameters the name is %s, want %s", got, want)
	}
}

func TestACaseThatMayHaveDoneOtherWorkLeadsNothing(t *testing.T) {
	for kind, want := range map[CautionKind]bool{
		FirstCall: false, Remembers: false, NotCompared: false, FewInputs: false, MovedByLayout: true,
	} {
		if MayLead(&Cell{Cautions: []Caution{{Kind: kind}}}) != want {
			t.Errorf("with %s it is not %v", kind, want)
		}
	}
}
