package host

import (
	"fmt"
	"io"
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
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
	runtime.KeepAlive(pages)
	os.Exit(3)
}

func TestWaitTellsWhatAChildUsedThoughItFailed(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.run=^TestHoarding$")
	cmd.Env = append(cmd.Environ(), "HOARD=1")
	Isolate(cmd)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = out.Read(make([]byte, 1))
	if held := Resident(cmd.Process.Pid); held < hoard && (held > 0 || runtime.GOOS == "windows") {
		t.Errorf("it holds %d bytes", held)
	}
	_ = in.Close()
	used, err := Wait(cmd)
	if os.Getenv("WINEPREFIX") != "" && runtime.GOOS == "windows" {
		t.Skip("Wine keeps no figures of a process that has ended")
	}
	if err == nil || used.CPU <= 0 || used.Peak < hoard || used.Peak > 8*hoard {
		t.Errorf("got %+v, %v", used, err)
	}
}

func TestTheMachineIsDescribed(t *testing.T) {
	if m := Machine(); m.OS != runtime.GOOS || m.Cores < 1 || m.L2 < 0 || m.L2 > 0 && m.L2 < 1<<15 {
		t.Errorf("got %+v", m)
	}
}
