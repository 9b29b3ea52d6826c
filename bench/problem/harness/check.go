package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A check announces each call, so that one which never returns can be named. It ends with its [Findings], as JSON.
const (
	CallingMark  = "puzzlebench-calling "
	FindingsMark = "puzzlebench-findings "
)

// Findings are what a check has learned.
type Findings struct {
	Variants map[string]*Finding
	// Unmade is why the workload gave no input.
	Unmade string
	// Unseeded is set if it made two different inputs from one seed.
	Unseeded bool
}

// Finding is how one variant did.
type Finding struct {
	// Inputs were answered, in so many Seconds in all.
	Inputs  int
	Seconds float64
	// Changes is set if it changed its arguments.
	Changes bool
	Fault   *Fault
}

// Fault is a wrong answer or a panic.
type Fault struct {
	Seed int
	// Input is empty if it is too long to show.
	Input string
	// Panic or Refusal, which is the error of the user's check, are set in place of a difference.
	Panic, Refusal string
	// Against is the variant whose answer differs. Tied is set if nothing tells which of the two is right.
	Against string
	Tied    bool
	Difference
}

// call is one variant on one input.
type call[A, R any] struct {
	name   string
	answer Answer[A, R]
	fault  *Fault
}

func (p *Problem[A, R]) check(order Order, out io.Writer) {
	const mostBytes = 32 << 20
	found := Findings{Variants: map[string]*Finding{}}
	for _, name := range order.Variants {
		found.Variants[name] = &Finding{}
	}
	announce := func(name string) { _, _ = fmt.Fprintf(out, "\n%s%s\n", CallingMark, name) }
	var making time.Duration
	for seed, bytes := 0, 0; seed < order.Inputs && bytes < mostBytes && making.Seconds() < order.Seconds/2; seed++ {
		waiting := slices.DeleteFunc(slices.Clone(order.Variants), func(name string) bool {
			return found.Variants[name].Fault != nil || found.Variants[name].Seconds > order.Seconds
		})
		if len(waiting) == 0 {
			break
		}
		announce("")
		began := time.Now()
		if found.Unmade = caught(func() { p.Inputs = []A{p.make(order, seed)} }); found.Unmade != "" {
			break
		}
		making += time.Since(began)
		if seed == 0 {
			first := clone(p.Inputs[0], nil)
			p.Inputs[0] = p.make(order, seed)
			found.Unseeded = differenceOf(reflect.ValueOf(&first).Elem(), reflect.ValueOf(&p.Made).Elem(), 0) != nil
		}
		bytes += p.checkInput(order.Reference, waiting, seed, found.Variants, announce)
	}
	text, _ := json.Marshal(found) // plain values always encode
	_, _ = fmt.Fprintf(out, "\n%s%s\n", FindingsMark, text)
}

// checkInput calls some variants on the one input that there is, and returns its size in bytes.
func (p *Problem[A, R]) checkInput(
	reference string, names []string, seed int, findings map[string]*Finding, announce func(string),
) int {
	taken := snapshotOf(reflect.ValueOf(&p.Inputs).Elem())
	var calls []*call[A, R]
	for _, name := range names {
		announce(name)
		c, finding, began := &call[A, R]{name: name}, findings[name], time.Now()
		panicked := caught(func() { p.Variants[name](0, 1) })
		finding.Inputs, finding.Seconds = finding.Inputs+1, finding.Seconds+time.Since(began).Seconds()
		announce("")
		// An answer may lie in a buffer that the next call reuses. What it shares with an unchanged input stays shared.
		shared := taken.seen
		if taken.changed() {
			shared, finding.Changes = nil, true
		}
		if p.Got.Arguments = *new(A); isEmpty[R]() {
			p.Got.Arguments = p.Inputs[0]
		}
		c.answer, calls = clone(p.Got, shared), append(calls, c)
		taken.restore()
		if panicked != "" {
			c.fault = &Fault{Panic: panicked}
		} else if p.Check != nil {
			c.fault = p.refusalOf(c.answer)
			taken.restore()
		}
	}
	p.judge(reference, slices.DeleteFunc(slices.Clone(calls), func(c *call[A, R]) bool { return c.fault != nil }))
	taken.restore()
	for _, c := range calls {
		if c.fault != nil {
			c.fault.Seed, c.fault.Input, findings[c.name].Fault = seed, spell(p.Inputs[0], taken.bytes), c.fault
		}
	}
	return taken.bytes
}

func isEmpty[T any]() bool { return reflect.TypeFor[T]().NumField() == 0 }

func caught(do func()) (panicked string) {
	defer func() {
		if value := recover(); value != nil {
			panicked = fmt.Sprint("panic: ", value)
		}
	}()
	do()
	return ""
}

func (p *Problem[A, R]) refusalOf(answer Answer[A, R]) *Fault {
	var err error
	p.Got, p.Made = clone(answer, nil), p.Inputs[0]
	if !isEmpty[R]() {
		p.Got = answer // with its pointers into the input
	}
	if panicked := caught(func() { err = p.Check() }); panicked != "" {
		return &Fault{Refusal: panicked}
	} else if err != nil {
		return &Fault{Refusal: err.Error() + " "}
	}
	return nil
}

// judge holds the answers to the reference's. Where that has none, the most common answer stands in.
func (p *Problem[A, R]) judge(reference string, calls []*call[A, R]) {
	var camps [][]*call[A, R]
	for _, c := range calls {
		i := slices.IndexFunc(camps, func(camp []*call[A, R]) bool { return p.differ(c, camp[0]) == nil })
		if i < 0 {
			i, camps = len(camps), append(camps, nil)
		}
		camps[i] = append(camps[i], c)
	}
	if len(camps) < 2 {
		return
	}
	led := camps[0][0].name == reference // which is called first
	if !led {
		slices.SortStableFunc(camps, func(a, b []*call[A, R]) int { return len(b) - len(a) })
	}
	tied := !led && len(camps[0]) == len(camps[1])
	for i, camp := range camps {
		against := camps[0][0]
		if i == 0 {
			against = camps[1][0]
		}
		for _, c := range camp {
			if d := p.differ(c, against); d != nil && (i > 0 || tied) {
				c.fault = &Fault{Against: against.name, Tied: tied, Difference: *d}
			}
		}
	}
}

// differ returns the first difference between two answers. Their parts are the results or, with none, the arguments.
func (p *Problem[A, R]) differ(got, want *call[A, R]) *Difference {
	partsOf := func(a *Answer[A, R]) reflect.Value {
		if isEmpty[R]() {
			return reflect.ValueOf(&a.Arguments).Elem()
		}
		return reflect.ValueOf(&a.Results).Elem()
	}
	gotParts, wantParts, equal := partsOf(&got.answer), partsOf(&want.answer), true
	if p.Equal != nil {
		p.Got, p.Want = got.answer, want.answer
		caught(func() { equal = false; equal = p.Equal() })
	}
	for i := range gotParts.NumField() {
		judged := slices.Contains(p.Judged, i)
		if judged && equal {
			continue
		}
		if d := differenceOf(gotParts.Field(i), wantParts.Field(i), 0); d != nil {
			if d.Part = i; !judged {
				d.Kind = kindOf(gotParts.Field(i), wantParts.Field(i))
			}
			return d
		}
	}
	if !equal {
		return &Difference{Got: "an answer that the equal function refuses", Want: "the same"}
	}
	return nil
}

// spell writes out the arguments of a call, if they are short.
func spell[A any](arguments A, bytes int) string {
	const mostBytes, longest = 2048, 200
	if bytes > mostBytes {
		return ""
	}
	var words []string
	for i, all := 0, reflect.ValueOf(arguments); i < all.NumField(); i++ {
		words = append(words, fmt.Sprintf("%#v", all.Field(i).Interface()))
	}
	if text := strings.Join(words, ", "); len(text) <= longest && !strings.Contains(text, ")(0x") {
		return text
	}
	return ""
}
