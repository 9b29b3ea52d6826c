package driver

import (
	"embed"
	"io/fs"
)

//go:embed protocol.go loop.go sample.go inspect.go task.go system_linux.go system_other.go
//go:embed usage_unix.go usage_windows.go
var sources embed.FS

// Sources are the files that a package under test is given.
func Sources() fs.FS { return sources }
