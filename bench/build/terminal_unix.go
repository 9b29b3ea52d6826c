//go:build unix

package build

import "os/exec"

// leaveTerminal gives a command a session of its own, in which it fails at once to open the terminal.
// In a mere process group, reading a password would stop it for ever. A session is a process group too.
func leaveTerminal(cmd *exec.Cmd) { cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Setsid = false, true }
