// Package calibration holds benchmarks whose true ratios are known, for cmd/calibrate.
//
// Each kind of work runs as three variants: "base", "same", which is the very
// same code, and "planted", which does 13 units of work for every 10. A method
// of measuring is good if it finds the third and not the second.
package calibration
