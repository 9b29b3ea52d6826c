//go:build !puzzlebench_portable

package driver

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"unsafe"
)

// CanPause reports whether rivals can hand each other a baton on this system.
const CanPause = true

// The baton is a byte in a ring of pipes, which a paused process inherits after its three standard files.
const batonIn, batonOut = 3, 4

func init() {
	if request.Way == Paused {
		syscall.CloseOnExec(batonIn)
		syscall.CloseOnExec(batonOut)
	}
}

// cores is a set of processors, as Linux has it.
type cores [16]uint64

// apply gets or sets the cores of the calling thread.
func (c *cores) apply(call uintptr) bool {
	_, _, failure := syscall.RawSyscall(call, 0, unsafe.Sizeof(*c), uintptr(unsafe.Pointer(c)))
	return failure == 0
}

// exchangeBaton hands the baton on if this process holds it, and waits for it. It is false if a rival has ended.
//
// Each core of a shared machine has its own ups and downs, so all rivals wait on one. The thread is held there only
// while it waits: its turn starts on that core, and yet has all the cores that go test would give it.
func exchangeBaton(core int, holding bool) bool {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, only cores
	if word, bit := (core-1)/64, uint64(1)<<((core+63)%64); core > 0 && word < len(only) {
		// A TestMain may have chosen other cores.
		if allowed.apply(syscall.SYS_SCHED_GETAFFINITY) && allowed[word]&bit != 0 {
			only[word] = bit
			only.apply(syscall.SYS_SCHED_SETAFFINITY)
			defer allowed.apply(syscall.SYS_SCHED_SETAFFINITY)
		}
	}
	if holding {
		handOnBaton()
	}
	var baton [1]byte
	for {
		if n, err := syscall.Read(batonIn, baton[:]); err != syscall.EINTR { //nolint:errorlint // it is not wrapped
			return n == 1
		}
	}
}

// handOnBaton ignores an error: if the next rival has ended, the baton will not come back.
func handOnBaton() {
	var baton [1]byte
	_, _ = syscall.Write(batonOut, baton[:])
}

func peakResident() int {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	kibibytes := 0
	_, _ = fmt.Sscan(rest, &kibibytes) // 0 stands for not known
	return kibibytes << 10
}
