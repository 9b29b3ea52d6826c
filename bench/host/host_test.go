package host

import (
	"testing"
	"time"
)

func TestASuspensionUsesNoTime(t *testing.T) {
	start := time.Unix(0, 0)
	c := &Clock{last: start}
	before, after := c.at(start.Add(time.Second)), c.at(start.Add(time.Hour))
	if before != time.Second || after != time.Second+beat {
		t.Errorf("%v before an hour's sleep, and %v after", before, after)
	}
}
