package benchtext

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

var (
	configLine = regexp.MustCompile(`^(\p{Ll}[^\s\p{Lu}:]*):(?:[ \t]+(.*))?$`)
	// sourceOfLog is a file or a package that opens a log line. Other keys may have dots, as go.version has.
	sourceOfLog = regexp.MustCompile(`\.go$|\..*/`)
	// Log lines have the form of configuration lines. These keys never are configuration,
	// or, like "round", change so often that they would leave one sample in every cell.
	ignoredKeys = strings.Fields(`panic error err warning warn info debug trace fatal log signal testing go
		round run iteration count seed time date timestamp elapsed`)
)

// configuration follows the configuration lines of one stream.
type configuration struct {
	values  map[string]string
	current results.Config
	// usedCPU is set once a result has been read under the current cpu line.
	usedCPU bool
	// ofRun is set in the text of a run, where "build" names one of its builds.
	ofRun bool
}

func (c *configuration) read(text string) {
	match := configLine.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return
	}
	key, value := match[1], strings.Join(strings.Fields(match[2]), " ")
	if key == "go" && strings.HasPrefix(strings.TrimPrefix(value, "go"), "1.") {
		key = "goversion"
	}
	if !slices.Contains(ignoredKeys, key) && !sourceOfLog.MatchString(key) {
		c.set(key, value)
	}
}

func (c *configuration) set(key, value string) {
	switch {
	case key == "cpu":
		c.usedCPU = false
	case key == "goos" && c.usedCPU:
		delete(c.values, "cpu") // a new header may come from a platform that prints no cpu line
	}
	c.values[key] = value

	c.current = results.Config{}
	for _, key := range slices.Sorted(maps.Keys(c.values)) {
		switch value := c.values[key]; key {
		case "pkg":
			c.current.Pkg = value
		case "goos":
			c.current.OS = value
		case "goarch":
			c.current.Arch = value
		case "cpu":
			c.current.CPU = value
		case "goversion", "go-version":
			c.current.Go = value
		default:
			if key == "build" && c.ofRun {
				c.current.Build = value
			} else if value != "" {
				c.current.Other += key + ": " + value + "\n"
			}
		}
	}
}

// use returns the configuration for a result.
func (c *configuration) use() results.Config {
	c.usedCPU = true
	return c.current
}
