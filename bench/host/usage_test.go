package host

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
)

const hoard = 128 << 20

// TestHoarding is the child of the test below.
func TestHoarding(t *testing.T) {
	if os.Getenv("HOARD") == "" {
		t.Skip("it is only a child")
	}
	pages := make([]byte, hoard)
	for i := range pages {
		pages[i] = 1
	}
	runtime.KeepAlive(pages)
	os.Exit(3)
}

func TestWaitTellsWhatAChildUsedThoughItFailed(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.run=^TestHoarding$")
	cmd.Env = append(cmd.Environ(), "HOARD=1")
	Isolate(cmd)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	used, err := Wait(cmd)
	if err == nil || used.CPU <= 0 || used.Peak < hoard || used.Peak > 8*hoard {
		t.Errorf("got %+v, %v", used, err)
	}
}

func TestTheMachineIsDescribed(t *testing.T) {
	if m := Machine(); m.OS != runtime.GOOS || m.Cores < 1 || m.L2 < 0 || m.L2 > 0 && m.L2 < 1<<15 {
		t.Errorf("got %+v", m)
	}
}
