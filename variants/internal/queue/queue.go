// Package queue holds the FIFO queues that the BFS variants compare.
//
// They are separate concrete types with no interface between them. A queue
// passed as an interface, or as a type parameter, is called indirectly, and
// that call would cost as much as the difference being measured. All hold
// int32 values and start empty, with nothing preallocated.
package queue

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed shift.go reslice.go index.go ring.go
var sources embed.FS

// Files holds the queues' files.
func Files() fs.FS { return sources }

// Source returns the code of the queue in the named file, for reports.
func Source(file string) string {
	text, err := sources.ReadFile(file)
	if err != nil {
		panic(err) // the names are constants of the callers
	}
	return strings.TrimSpace(strings.TrimPrefix(string(text), "package queue"))
}
