//go:build !unix

package build

import "os/exec"

// leaveTerminal has nothing to do where a child can share the console.
func leaveTerminal(*exec.Cmd) {}
