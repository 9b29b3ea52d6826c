//go:build unix

package host

import "testing"

func TestPeakMemoryIsInBytesAndTheChildsOwn(t *testing.T) {
	got := [...]uint64{peakBytes("darwin", 4096, 8192), peakBytes("linux", 8, 4), peakBytes("linux", 8, 8)}
	if got != [...]uint64{4096, 8192, 0} {
		t.Errorf("got %v", got)
	}
}
