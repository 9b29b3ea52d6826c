package post

import "testing"

func TestAnExcerptOfAssemblyIsOneWholeMacro(t *testing.T) {
	const macro = "// STEP adds.\n#define STEP(a) \\\n\tADDQ a, AX \\\n\tINCQ BX"
	got, err := excerpt([]string{"STEP"}, "package p\n#define ONE 1\n\n"+macro+"\n\nTEXT ·f(SB), 0, $0\n\tSTEP(CX)\n")
	if err != nil || got != macro {
		t.Errorf("got %q: %v", got, err)
	}
}
