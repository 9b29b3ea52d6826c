package harness

import (
	"embed"
	"io/fs"
)

//go:embed harness.go order.go findings.go session.go values.go digest.go compare.go answer.go judge.go check.go
//go:embed task.go probe.go spread.go
var sources embed.FS

// Sources are the files that a package with a problem is given.
func Sources() fs.FS { return sources }
