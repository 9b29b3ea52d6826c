package host

import (
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// Isolate keeps Ctrl-C from the child.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Kill ends the child, which may already be gone.
func Kill(child *os.Process) { _ = child.Kill() }

// unread is what [Warnings] admits to.
const unread = "machine load and the CPU governor are not read"

// memoryCounters is PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	size, faults               uint32
	peakWorkingSet, workingSet uintptr
	_                          [6]uintptr
}

var getProcessMemoryInfo = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

// watchMemory opens a process, and returns a function that reads its counters once. They are 0 if it cannot.
// Windows keeps them for as long as the process is open, even after it has ended.
func watchMemory(pid int) func() memoryCounters {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	return func() (counters memoryCounters) {
		if err == nil {
			_, _, _ = getProcessMemoryInfo.Call(
				uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
			_ = windows.CloseHandle(process)
		}
		return counters
	}
}

// Resident is the memory that a process holds, or 0 if that cannot be read.
func Resident(pid int) uint64 { return uint64(watchMemory(pid)().workingSet) }

func watchPeak(cmd *exec.Cmd) func() uint64 {
	read := watchMemory(cmd.Process.Pid)
	return func() uint64 { return uint64(read().peakWorkingSet) }
}

func cpuName() string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `HARDWARE\DESCRIPTION\System\CentralProcessor\0`,
		registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	name, _, _ := key.GetStringValue("ProcessorNameString")
	return name
}

func cacheBytes(int) int64 { return 0 }
