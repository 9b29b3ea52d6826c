//go:build !puzzlebench_portable

package driver

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"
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

// onCore does something with the calling thread held to a core, counted from 1.
//
// Each core of a shared machine has its own ups and downs, so all rivals start their turns on one. The thread is held
// there no longer, and so has all the cores that go test would give it.
func onCore(core int, do func()) {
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
	do()
}

// exchangeBaton hands the baton on if this process holds it, and waits for it. It is false if a rival has ended.
func exchangeBaton(core int, holding bool) (came bool) {
	onCore(core, func() {
		if holding {
			handOnBaton()
		}
		var baton [1]byte
		n, err := 0, error(syscall.EINTR)
		for err == syscall.EINTR { //nolint:errorlint // it is not wrapped
			n, err = syscall.Read(batonIn, baton[:])
		}
		came = n == 1
	})
	return came
}

// exchangeBatonFrozen does the same with GOMAXPROCS=1, in raw system calls. Those keep the runtime's one processor,
// so the collector stands still. It takes its share as soon as the baton has come, and that time is returned.
func exchangeBatonFrozen(core int, holding bool) (came bool, collecting time.Duration) {
	const monotonic = 1
	var arrived, ready syscall.Timespec
	onCore(core, func() {
		baton := byte(0)
		if holding {
			_, _, _ = syscall.RawSyscall(syscall.SYS_WRITE, batonOut, uintptr(unsafe.Pointer(&baton)), 1)
		}
		n, failure := uintptr(0), syscall.EINTR
		for failure == syscall.EINTR {
			n, _, failure = syscall.RawSyscall(syscall.SYS_READ, batonIn, uintptr(unsafe.Pointer(&baton)), 1)
		}
		// No Go function is called before this, since the collector could take over there.
		_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, monotonic, uintptr(unsafe.Pointer(&arrived)), 0)
		yieldIfAsked(0)
		_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, monotonic, uintptr(unsafe.Pointer(&ready)), 0)
		came = n == 1
	})
	return came, time.Duration(ready.Nano() - arrived.Nano())
}

// yieldIfAsked does nothing but check its stack, as a function that may call another does.
// That is where the runtime takes the processor from a goroutine that has had it for long.
//
//go:noinline
func yieldIfAsked(depth int) {
	if depth > 0 {
		yieldIfAsked(depth - 1)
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
