package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/stats"
)

const knownRatios = "./bench/calibration"

// The numbers of fresh kinds of work that allocate nothing, that are not bound by the collector, and of all.
const leanKinds, unboundKinds, allKinds = 8, 10, 13

// planted scores trials in which one variant of each kind does so many percent more work.
func (c *calibration) planted(bench string, kinds, percent int, perCase time.Duration, flags ...string) (score, error) {
	var s score
	for trial := range c.trials {
		budget := 2 * time.Duration(kinds) * perCase
		args := []string{knownRatios, "--bench", bench, "--budget", budget.String(), "--seed", fmt.Sprint(trial + 1)}
		readings, err := c.summary(
			slices.Concat(args, flags, []string{"--", "-copies=0", fmt.Sprint("-planted=", percent)})...)
		if err != nil {
			return s, err
		}
		s.add(readings)
		c.noteMisses(readings)
	}
	return s, nil
}

func (c *calibration) fivePercent() error {
	unbound, err := c.planted("Fresh(Lean|Light)", unboundKinds, 5, time.Second)
	if err != nil {
		return err
	}
	c.add("5% more work found, at 1 s a case", unbound.found.String(), "at least 90%", unbound.found.share() >= 0.9)
	bound, err := c.planted("Fresh(Light|Garbage)", allKinds-leanKinds, 5, 1500*time.Millisecond)
	c.add("5% more work found in loops that allocate, at 1.5 s a case", bound.found.String(), "at least 80%",
		bound.found.share() >= 0.8)
	return err
}

func (c *calibration) onePercent() error {
	s, err := c.planted("FreshLean", leanKinds, 1, 3*time.Second, "--within", "0.5")
	c.add("1% more work found, at 3 s a case and `--within 0.5`, with no allocation",
		s.found.String(), "at least 90%", s.found.share() >= 0.9)
	return err
}

// identical scores trials in which all variants are the same code.
func (c *calibration) identical(condition string) error {
	const copies, perCase = 5, time.Second / 2
	var s score
	for trial := range c.trials {
		budget := allKinds * (copies + 1) * perCase
		readings, err := c.summary(knownRatios, "--bench", "Fresh", "--budget", budget.String(),
			"--seed", fmt.Sprint(trial+1), "--", "-planted=0", fmt.Sprint("-copies=", copies))
		if err != nil {
			return err
		}
		s.add(readings)
	}
	c.add("identical code called different"+condition, s.fooled.String(), "at most 1%", s.fooled.share() <= 0.01)
	return nil
}

// noteMisses lists the planted slowdowns that were not found, so that a reader can see by how much.
func (c *calibration) noteMisses(readings map[string]reading) {
	for _, name := range slices.Sorted(maps.Keys(readings)) {
		if r := readings[name]; strings.HasSuffix(name, "=planted") && r.verdict != stats.Worse {
			c.detail("missed: %s, at %.3f (%.3f to %.3f)", name, r.ratio, r.low, r.high)
		}
	}
}

// rareCosts wants each planted cost, which is a fifth of the time and 32 bytes a call, at no less than half its size.
func (c *calibration) rareCosts() error {
	const leastRatio, leastBytes = 1.1, 16
	readings, err := c.summary(knownRatios, "--bench", "Rare", "--budget", "100s")
	var counted, same tally
	for _, name := range slices.Sorted(maps.Keys(readings)) {
		if r := readings[name]; strings.HasSuffix(name, "=planted") {
			counted.count(r.verdict == stats.Worse && r.ratio >= leastRatio && r.bytes >= leastBytes)
			same.count(r.verdict == stats.Same)
			c.detail("%s: %.3f (%.3f to %.3f) and %.0f B/op", name, r.ratio, r.low, r.high, r.bytes)
		}
	}
	c.add("rare costs counted in time and bytes, for periods from 1,000 calls to half a second",
		counted.String(), `all, and never "the same"`, counted.share() == 1 && same.yes == 0)
	return err
}
