// Package calibration holds benchmarks whose true ratios are known, for cmd/calibrate.
//
// Each kind of work runs as "base", as copies of the very same code, and as "planted",
// which does a few percent more. A method of measuring is good if it finds the last
// and not the copies. The runner's thresholds were chosen on the Tuned kinds, so it is
// judged on the Fresh ones. The Idiom benchmarks are everyday code that fools a short sample.
package calibration
