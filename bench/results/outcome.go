package results

import (
	"fmt"
	"strings"
)

// OutcomeKind says why a case has no samples, or no more.
type OutcomeKind string

// The outcomes. Only a failure makes earlier samples of the case untrustworthy.
const (
	Skipped OutcomeKind = "skipped"
	// Untouched is the outcome of a case that was not timed, because nothing that it runs differs between the builds.
	Untouched   OutcomeKind = "untouched"
	TimedOut    OutcomeKind = "timed-out"
	OutOfMemory OutcomeKind = "out-of-memory"
	Failed      OutcomeKind = "failed"
)

// Cause is the few words that open an outcome's reason. A run folder stores them, so those below never change.
type Cause string

// The causes that decide something.
const (
	// OverBudget is that of a case that was skipped for lack of time.
	OverBudget Cause = "time budget"
	// TooSlow is that of a case whose curve ended, because a call was measured to take too long.
	TooSlow Cause = "too slow"
	// Unavailable is that of a case that cannot run on the machine.
	Unavailable Cause = "unavailable"
	// BeyondLimit is that of a case that is larger than its variant takes.
	BeyondLimit Cause = "size limit"
	// NotInBuild is that of a case that one build has and another lacks.
	NotInBuild Cause = "not in this build"
)

// Outcome is the end of a case that was not measured as planned. It is zero for one that was.
type Outcome struct {
	Kind OutcomeKind
	// Reason is a [Cause], then a colon and the detail.
	Reason string
}

// Skip returns the outcome of a case that is left out.
func Skip(cause Cause, detail string) Outcome {
	return Outcome{Kind: Skipped, Reason: JoinNonEmpty(": ", string(cause), detail)}
}

// SlowerThan is the outcome of a case whose curve ended because a call took over so many seconds.
func SlowerThan(seconds float64) Outcome {
	return Skip(TooSlow, fmt.Sprintf("over %.0f s a call", seconds))
}

// IsFailure reports whether the case went wrong, and was not merely left out.
func (o Outcome) IsFailure() bool { return o.Kind != "" && o.Kind != Skipped && o.Kind != Untouched }

// Cause returns the few words that fit beside a curve.
func (o Outcome) Cause() Cause {
	cause, _, _ := strings.Cut(o.Reason, ":")
	return Cause(cause)
}
