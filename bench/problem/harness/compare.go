package harness

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"reflect"
	"slices"
)

// Difference is where two answers first part.
type Difference struct {
	// Part is the number of the answer's part, and Path leads from there to the two values, as in "[3].name".
	Part            int
	Path, Got, Want string
	Kind            Kind
}

// Kind is set for a difference that the user may want to allow.
type Kind string

// The kinds.
const (
	InLastBits Kind = "last-bits"
	InOrder    Kind = "order"
)

// pair is two values to compare, and the way to them.
type pair struct {
	got, want reflect.Value
	parent    *pair
	// The last step was to the field of that name, or else to that key, or else to that index if it is not negative.
	name  string
	key   reflect.Value
	index int
}

func (p *pair) path() (path string) {
	const longest = 120
	for ; p != nil && len(path) < longest; p = p.parent {
		switch {
		case p.name != "":
			path = "." + p.name + path
		case p.key.IsValid():
			path = fmt.Sprintf("[%#v]", p.key) + path
		case p.index >= 0:
			path = fmt.Sprintf("[%d]", p.index) + path
		}
	}
	return path
}

// differenceOf compares deeply. NaN equals NaN, nil equals empty, and errors are equal if they have one text or one wraps
// the other. A type's Equal method is used. Floats may differ by a share of tolerance.
func differenceOf(got, want reflect.Value, tolerance float64) *Difference {
	c := comparer{tolerance: tolerance, seen: map[[2]place]bool{}}
	for c.waiting = []*pair{{got: got, want: want, index: -1}}; len(c.waiting) > 0; {
		p := c.waiting[len(c.waiting)-1]
		c.waiting = c.waiting[:len(c.waiting)-1]
		from := len(c.waiting)
		if gotText, wantText := c.compare(p); gotText != "" {
			return &Difference{Path: p.path(), Got: gotText, Want: wantText}
		}
		slices.Reverse(c.waiting[from:]) // so that the first is taken first
	}
	return nil
}

type comparer struct {
	tolerance float64
	seen      map[[2]place]bool
	waiting   []*pair
}

func describe(v reflect.Value) string {
	switch {
	case !v.IsValid():
		return "nothing"
	case v.Kind() == reflect.String:
		return fmt.Sprintf("%.80q", v)
	default:
		return fmt.Sprintf("%.80s", fmt.Sprint(v))
	}
}

// compare returns the two texts of a pair that differs in itself, and otherwise queues what lies within it.
func (c *comparer) compare(p *pair) (gotText, wantText string) {
	got, want := p.got, p.want
	equal, decided := false, true
	switch {
	case !got.IsValid() || !want.IsValid():
	case got.Type() != want.Type():
		return "a " + got.Type().String(), "a " + want.Type().String()
	case (got.Kind() == reflect.Pointer || got.Kind() == reflect.Interface) && (got.IsNil() || want.IsNil()):
		equal = got.IsNil() == want.IsNil()
	default:
		equal, decided = c.compareWhole(got, want)
	}
	switch {
	case !decided:
		return c.open(p)
	case equal:
		return "", ""
	default:
		return describe(got) + " ", describe(want) + " "
	}
}

func (c *comparer) compareWhole(got, want reflect.Value) (equal, decided bool) {
	t := got.Type()
	if t.Implements(errorType) {
		a, b := got.Interface().(error), want.Interface().(error) //nolint:forcetypeassert // they implement it
		return errors.Is(a, b) || errors.Is(b, a) || a.Error() == b.Error(), true
	}
	if t.NumMethod() > 0 && t.Kind() != reflect.Interface {
		signature := reflect.FuncOf([]reflect.Type{t}, []reflect.Type{reflect.TypeFor[bool]()}, false)
		if method := got.MethodByName("Equal"); method.IsValid() && method.Type() == signature {
			return method.Call([]reflect.Value{want})[0].Bool(), true
		}
	}
	switch got.Kind() {
	case reflect.Float32, reflect.Float64:
		return c.isNear(complex(got.Float(), 0), complex(want.Float(), 0), t.Size()), true
	case reflect.Complex64, reflect.Complex128:
		return c.isNear(got.Complex(), want.Complex(), t.Size()/2), true
	case reflect.Func, reflect.Chan: // there is no looking into these
		return got.IsNil() == want.IsNil(), true
	case reflect.Struct, reflect.Array, reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		return false, false
	default:
		return got.Equal(want), true
	}
}

func (c *comparer) isNear(a, b complex128, size uintptr) bool {
	tolerance := c.tolerance
	if size == 4 {
		tolerance = math.Sqrt(tolerance)
	}
	return a == b || cmplx.IsNaN(a) && cmplx.IsNaN(b) || cmplx.Abs(a-b) < tolerance*max(cmplx.Abs(b), 1)
}

func (c *comparer) open(p *pair) (gotText, wantText string) {
	got, want := p.got, p.want
	add := func(next pair) { next.parent = p; c.waiting = append(c.waiting, &next) }
	if kind := got.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		both := [2]place{placeOf(got), placeOf(want)}
		if both[0] == both[1] || c.seen[both] {
			return "", ""
		}
		c.seen[both] = true
	}
	switch got.Kind() {
	case reflect.Pointer:
		add(pair{got: got.Elem(), want: want.Elem(), index: -1})
	case reflect.Interface:
		add(pair{got: settable(got.Elem()), want: settable(want.Elem()), index: -1})
	case reflect.Struct:
		for i := range got.NumField() {
			add(pair{got: field(got, i), want: field(want, i), name: got.Type().Field(i).Name})
		}
	case reflect.Map:
		return openMaps(got, want, add)
	default:
		if got.Len() != want.Len() {
			return fmt.Sprint("length ", got.Len()), fmt.Sprint("length ", want.Len())
		}
		if got.Kind() == reflect.Slice && bytes.Equal(bytesOf(got), bytesOf(want)) {
			break
		}
		for i := range got.Len() {
			if a, b := got.Index(i), want.Index(i); a.Kind() != reflect.String || a.String() != b.String() {
				add(pair{got: a, want: b, index: i})
			}
		}
	}
	return "", ""
}

func openMaps(got, want reflect.Value, add func(pair)) (gotText, wantText string) {
	for entries := want.MapRange(); entries.Next(); {
		next := pair{got: got.MapIndex(entries.Key()), want: settable(entries.Value()), key: entries.Key()}
		if next.got.IsValid() {
			next.got = settable(next.got)
		}
		if want.MapIndex(entries.Key()).IsValid() { // a key of NaN is never found
			add(next)
		}
	}
	if got.Len() != want.Len() {
		return fmt.Sprint(got.Len(), " keys"), fmt.Sprint(want.Len(), " keys")
	}
	return "", ""
}

// kindOf tells whether two values that differ would be equal with looser floats, or in any order.
func kindOf(got, want reflect.Value) Kind {
	const lastBits = 1e-9
	if differenceOf(got, want, lastBits) == nil {
		return InLastBits
	}
	if sameElements(got, want) {
		return InOrder
	}
	return ""
}
