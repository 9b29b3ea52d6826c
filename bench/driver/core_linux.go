package driver

import (
	"os"
	"runtime"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

// cores is a set of processors, as Linux has it.
type cores [16]uint64

const coresPerWord = 64

// call gets or sets the cores of a thread; 0 is the caller's.
func (c *cores) call(trap uintptr, thread int) bool {
	_, _, failure := syscall.RawSyscall(trap, uintptr(thread), unsafe.Sizeof(*c), uintptr(unsafe.Pointer(c)))
	return failure == 0
}

// place is the word and bit of a core, which is counted from 1.
func (c *cores) place(core int) (word *uint64, bit uint64) {
	if core < 1 || core > coresPerWord*len(c) {
		return new(uint64), 0
	}
	return &c[(core-1)/coresPerWord], 1 << uint((core-1)%coresPerWord)
}

func mayUse(core int) bool {
	var allowed cores
	word, bit := allowed.place(core)
	return allowed.call(syscall.SYS_SCHED_GETAFFINITY, 0) && *word&bit != 0
}

// onCore runs a function on one core, and leaves the goroutine there but free to move.
// What runs next therefore starts on that core, and yet has all the threads and cores that go test would give it.
func onCore(core int, run func()) {
	var only, before cores
	word, bit := only.place(core)
	if bit == 0 {
		run()
		return
	}
	*word = bit
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if before.call(syscall.SYS_SCHED_GETAFFINITY, 0) && only.call(syscall.SYS_SCHED_SETAFFINITY, 0) {
		word, _ = before.place(core)
		*word |= bit // it may have been kept off
		defer before.call(syscall.SYS_SCHED_SETAFFINITY, 0)
	}
	run()
}

// keepOff bars all other threads of this process from a core, or lets them back. Go's monitor thread wakes every
// few microseconds after each stop of the world. Where it shared the core, it added a third to that process's glimpses.
func keepOff(core int, barred bool) {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, entry := range threads {
		var allowed cores
		thread, _ := strconv.Atoi(entry.Name())
		if thread == syscall.Gettid() && barred || !allowed.call(syscall.SYS_SCHED_GETAFFINITY, thread) {
			continue
		}
		word, bit := allowed.place(core)
		*word |= bit
		if barred {
			*word ^= bit
		}
		allowed.call(syscall.SYS_SCHED_SETAFFINITY, thread) // refused where that would leave no core
	}
}

// baton is memory that the processes of a relay share: for each place, the number of times that it was handed on to.
type baton struct {
	memory []byte
}

func openBaton(path string) (baton, bool) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return baton{}, false
	}
	defer file.Close()
	memory, err := syscall.Mmap(int(file.Fd()), 0, BatonBytes, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	return baton{memory}, err == nil
}

func (b baton) close() { _ = syscall.Munmap(b.memory) } // it was mapped

func (b baton) count(place int) *uint32 { return (*uint32)(unsafe.Pointer(&b.memory[4*place])) }

const (
	futexWait = 0
	futexWake = 1
)

// await sleeps until a place has had the baton so often, and is false if it does not come.
// A raw call keeps Go's scheduler from waking other threads, which would disturb the process whose glimpse it is.
func (b baton) await(place, times int) bool {
	const patience = time.Second
	count, timeout := b.count(place), syscall.NsecToTimespec(int64(patience))
	for began := Now(); Now()-began < patience; {
		seen := atomic.LoadUint32(count)
		if int(seen) >= times {
			return true
		}
		_, _, _ = syscall.RawSyscall6(syscall.SYS_FUTEX,
			uintptr(unsafe.Pointer(count)), futexWait, uintptr(seen), uintptr(unsafe.Pointer(&timeout)), 0, 0)
	}
	return false
}

func (b baton) handTo(place int) {
	count := b.count(place)
	atomic.AddUint32(count, 1)
	_, _, _ = syscall.RawSyscall(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(count)), futexWake, 1)
}
