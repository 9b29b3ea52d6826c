//go:build !puzzlebench_portable

package host

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestMachineWarnings(t *testing.T) {
	if len(governorWarnings("powersave")) != 1 || len(governorWarnings("performance")) != 0 ||
		len(governorWarnings("")) != 0 {
		t.Error("only a power-saving governor must be warned of")
	}
	if loadWarning(9*time.Second, 10*time.Second, 2) == "" || loadWarning(time.Second, 10*time.Second, 2) != "" {
		t.Error("a busy core must be warned of, and a little background work not")
	}
}

func TestOnlyOurOwnCoresCountAsBusy(t *testing.T) {
	const stat = "cpu  330 0 0 0 0 0 0 0 0\ncpu0 300 0 0 0 0 0 0 0 0\ncpu1 10 0 15 999 0 0 0 5 0\nintr 1 " +
		"2 3 4 5 6 7 8 9\n"
	var allowed unix.CPUSet
	allowed.Set(1)
	if got := busyTime(stat, &allowed); got != 30*tick {
		t.Errorf("got %v", got)
	}
}
