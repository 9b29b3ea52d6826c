// Package calibration holds benchmarks whose true ratios are known, for cmd/calibrate.
//
// Each kind of work runs as "base", as copies of the very same code, and as "planted",
// which does a few percent more. A method of measuring is good if it finds the last
// and not the copies. The runner's thresholds were chosen on the Tuned kinds, so it is
// judged on the Fresh ones. Whoever tunes on those must write new ones.
//
// The Idiom benchmarks are everyday code that fools a short sample, the Rare ones pay a cost now
// and then, and the Sweep has a variant that is too slow for its largest size.
package calibration
