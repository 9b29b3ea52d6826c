package harness

import (
	"embed"
	"io/fs"
)

//go:embed harness.go check.go memory.go clone.go compare.go
var sources embed.FS

// Sources are the files that a package with a problem is given.
func Sources() fs.FS { return sources }
