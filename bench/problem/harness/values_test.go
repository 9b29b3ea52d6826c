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

func digestOfValue[T any](value T) digest { return digestOf(reflect.ValueOf(&value).Elem()) }

func TestEveryChangeIsSeenAndFound(t *testing.T) {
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
		k, before := newKnot(), newKnot()
		if digestOfValue(k) != digestOfValue(before) || differ(k, before) != nil {
			t.Fatalf("%s: the untouched value differs", path)
		}
		change(k)
		if d := differ(k, before); digestOfValue(k).sum == digestOfValue(before).sum || d == nil || d.Path != path {
			t.Errorf("%s: the digest is the same, or the difference is %+v", path, d)
		}
	}
}

func TestADigestGoesByContent(t *testing.T) {
	type node struct {
		id    int
		edges map[*node]bool
	}
	graph := func() *node {
		nodes := []*node{{id: 1}, {id: 2}, {id: 3}, {id: 4}}
		for _, from := range nodes {
			from.edges = map[*node]bool{nodes[0]: true, nodes[1]: true, nodes[2]: true, nodes[3]: from.id > 2}
		}
		return nodes[0]
	}
	for range 20 { // a map's order changes from one walk to the next
		if one, other := graph(), graph(); digestOfValue(one) != digestOfValue(other) {
			t.Fatal("two graphs that are alike have different digests")
		}
	}
	if digestOfValue[[]string](nil) != digestOfValue([]string{}) {
		t.Error("nil differs from empty")
	}
	sums := map[uint64]bool{}
	for i := range 40 {
		data := make([]byte, 40)
		data[i] = 1
		sums[digestOfValue(data).sum], sums[digestOfValue(make([]byte, i)).sum] = true, true
	}
	if sums[digestOfValue([]string{"a", "b"}).sum] = true; len(sums) != 81 ||
		sums[digestOfValue([]string{"ab", ""}).sum] {
		t.Errorf("only %d digests differ", len(sums))
	}
	if !digestOfValue(make(chan int)).opaque || !digestOfValue(time.Unix(1, 0)).inexact ||
		digestOfValue(graph()).opaque {
		t.Error("a channel is opaque and a time inexact, but a graph is neither")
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
	var list, twin *knot
	for range 50_000 {
		list, twin = &knot{next: list}, &knot{next: twin}
	}
	if differ(list, twin) != nil || digestOfValue(list) != digestOfValue(twin) {
		t.Error("it differs from its twin")
	}
}
