package host

import (
	"testing"
	"time"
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
