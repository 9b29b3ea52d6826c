//go:build !puzzlebench_portable

package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// tick is the unit of the times under /proc.
const tick = 10 * time.Millisecond

// Isolate keeps Ctrl-C from the child, and has the kernel end it if this process is killed.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// procValue returns the value of a "key: value" line in a file under /proc, or "".
func procValue(path, key string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if name, value, ok := strings.Cut(line, ":"); ok && strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func statusBytes(process, key string) uint64 {
	kibibytes, _ := strconv.ParseUint(strings.TrimSuffix(procValue("/proc/"+process+"/status", key), " kB"), 10, 64)
	return kibibytes << 10
}

func cpuName() string { return procValue("/proc/cpuinfo", "model name") }

// Resident is the memory that a process holds, or 0 if that cannot be read.
func Resident(pid int) uint64 { return statusBytes(strconv.Itoa(pid), "VmRSS") }

// Warnings are the doubts that the machine's settings raise.
func Warnings() []string {
	governor, _ := os.ReadFile("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
	return governorWarnings(strings.TrimSpace(string(governor)))
}

func governorWarnings(governor string) []string {
	if governor == "powersave" || governor == "conservative" || governor == "ondemand" {
		return []string{
			fmt.Sprintf("the CPU governor is %q, so the clock speed may vary; \"performance\" gives steadier times",
				governor),
		}
	}
	return nil
}

// WatchLoad returns a function that warns if other work has kept the processors busy since.
func WatchLoad() func() string {
	began, before := time.Now(), othersCPUTime()
	return func() string { return loadWarning(othersCPUTime()-before, time.Since(began), runtime.NumCPU()) }
}

func loadWarning(others, elapsed time.Duration, cores int) string {
	busy := others.Seconds() / elapsed.Seconds()
	if elapsed < time.Second || busy < max(0.3, 0.1*float64(cores)) {
		return ""
	}
	return fmt.Sprintf("machine load: other work kept %.1f of %d cores busy during the run", busy, cores)
}

// busyTime adds up, from the text of /proc/stat, the busy and stolen time of the cores that are allowed.
func busyTime(stat string, allowed *unix.CPUSet) (total time.Duration) {
	for line := range strings.Lines(stat) {
		fields := strings.Fields(line)
		if len(fields) <= 8 {
			continue
		}
		if core, err := strconv.Atoi(strings.TrimPrefix(fields[0], "cpu")); err != nil || !allowed.IsSet(core) {
			continue
		}
		for _, column := range []int{1, 2, 3, 8} { // user, nice, system, steal
			ticks, _ := strconv.ParseInt(fields[column], 10, 64)
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

// othersCPUTime is the time that our own cores were busy, less that of this process and its children.
func othersCPUTime() time.Duration {
	var allowed unix.CPUSet
	_ = unix.SchedGetaffinity(0, &allowed) // with no cores there is no warning
	text, _ := os.ReadFile("/proc/stat")
	total := busyTime(string(text), &allowed)
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		var usage unix.Rusage
		if unix.Getrusage(who, &usage) == nil {
			total -= time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
	}
	return total
}

func cacheBytes(level int) int64 {
	folders, _ := filepath.Glob("/sys/devices/system/cpu/cpu0/cache/index*")
	for _, folder := range folders {
		found, _ := os.ReadFile(folder + "/level")
		size, _ := os.ReadFile(folder + "/size")
		if strings.TrimSpace(string(found)) == strconv.Itoa(level) {
			kibibytes, _ := strconv.ParseInt(strings.TrimSuffix(string(size), "K\n"), 10, 64)
			return kibibytes << 10
		}
	}
	return 0
}

// Core is the core that the caller is on, counted from 1, or 0 if that is not known.
// The kernel put it there, so it is one that is allowed and not busy.
func Core() int {
	var core uint32
	if _, _, failure := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0); failure != 0 {
		return 0
	}
	return int(core) + 1
}
