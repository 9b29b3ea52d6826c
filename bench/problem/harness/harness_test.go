package harness

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"
)

type knot struct {
	next   *knot
	values []int
	table  map[string][]float64
	boxed  any
	array  [2]*int
	when   time.Time
}

func newKnot() *knot {
	k := &knot{values: []int{1, 2}, table: map[string][]float64{"a": {math.NaN()}}, array: [2]*int{new(int)}}
	k.next, k.boxed, k.when = k, strings.NewReader("text"), time.Unix(1, 0)
	return k
}

func differ[T any](got, want T) *Difference {
	return differenceOf(reflect.ValueOf(&got).Elem(), reflect.ValueOf(&want).Elem(), 0)
}

func TestEveryChangeIsSeenAndUndoneAndSparesAClone(t *testing.T) {
	for path, change := range map[string]func(*knot){
		".next":          func(k *knot) { k.next = nil },
		".values[1]":     func(k *knot) { k.values[1]++ },
		".values":        func(k *knot) { k.values = k.values[:1] },
		".table":         func(k *knot) { k.table["b"] = nil },
		`.table["a"]`:    func(k *knot) { k.table["a"] = nil },
		`.table["a"][0]`: func(k *knot) { k.table["a"][0] = 1 },
		".boxed.i":       func(k *knot) { _, _ = k.boxed.(io.ByteReader).ReadByte() },
		".array[0]":      func(k *knot) { *k.array[0] = 1 },
		".when":          func(k *knot) { k.when = k.when.Add(1) },
	} {
		k := newKnot()
		taken, before := snapshotOf(reflect.ValueOf(&k).Elem()), clone(k, nil)
		if taken.changed() || differ(k, before) != nil || before.next != before {
			t.Fatalf("%s: the untouched value differs", path)
		}
		change(k)
		if d := differ(k, before); !taken.changed() || d == nil || d.Path != path {
			t.Errorf("%s: changed is %v, and the difference %+v", path, taken.changed(), d)
		}
		if taken.restore(); taken.changed() || differ(k, newKnot()) != nil {
			t.Errorf("%s was not undone", path)
		}
	}
}

func TestWhatGoCallsTheSameIsEqual(t *testing.T) {
	for i, d := range []*Difference{
		differ(nil, []int{}),
		differ(nil, map[int]int{}),
		differ(math.NaN(), -math.NaN()),
		differ(0, math.Copysign(0, -1)),
		differ(errors.New("a"), errors.New("a")),
		differ(io.EOF, fmt.Errorf("at the end: %w", io.EOF)),
		differ(time.Unix(5, 0), time.Unix(5, 0).UTC()),
		differ(big.NewInt(0), new(big.Int).Sub(big.NewInt(7), big.NewInt(7))),
	} {
		if d != nil {
			t.Errorf("pair %d differs: %+v", i, d)
		}
	}
	for i, d := range []*Difference{
		differ(nil, io.EOF), differ(io.ErrShortWrite, io.EOF), differ[any](1, int8(1)), differ("", "a"),
		differ(map[int]int{1: 0}, map[int]int{2: 0}), differ(math.Inf(1), math.Inf(-1)),
	} {
		if d == nil {
			t.Errorf("pair %d is equal", i)
		}
	}
}

func TestALongListNeedsNoDeepStack(t *testing.T) {
	var list *knot
	for range 50_000 {
		list = &knot{next: list}
	}
	if differ(list, clone(list, nil)) != nil || snapshotOf(reflect.ValueOf(&list).Elem()).changed() {
		t.Error("it differs from itself")
	}
}
