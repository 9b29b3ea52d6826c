package host

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func cpuName() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	return name
}

func cacheBytes(level int) int64 {
	size, _ := unix.SysctlUint64(fmt.Sprintf("hw.l%dcachesize", level))
	return int64(size)
}
