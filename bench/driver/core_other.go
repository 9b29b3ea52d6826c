//go:build !linux

package driver

func mayUse(int) bool { return false }

// onCore leaves the choice of core to the system.
func onCore(_ int, run func()) { run() }

func keepOff(int, bool) {}

// baton cannot be opened here, so there are no relays.
type baton struct{}

func openBaton(string) (baton, bool) { return baton{}, false }

func (baton) close()              {}
func (baton) await(_, _ int) bool { return false }
func (baton) handTo(int)          {}
