package reports

import "puzzlebench/reports/gate"

// Gate is gate.Gate, until the flags name that.
type Gate = gate.Gate

// ParseLimits is gate.ParseLimits, until the flags call that.
var ParseLimits = gate.ParseLimits
