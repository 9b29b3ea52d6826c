package harness

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// digest sums up all that a value reaches. It is the same in every process, and nil and empty have the same.
type digest struct {
	sum   uint64
	bytes int
	// linked is set if there is a pointer in it.
	linked bool
	// opaque is set if part of it cannot be looked into: a function, a channel or a file.
	opaque bool
	// inexact is set if an equal value may have another sum, as that of a type with an Equal method may.
	inexact bool
}

// mix is the step of wyhash.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}

func (d *digest) word(w uint64) { d.sum = mix(w, d.sum) }

func (d *digest) write(data []byte) {
	d.word(uint64(len(data)))
	d.bytes += len(data)
	sum := d.sum
	for ; len(data) >= 16; data = data[16:] {
		sum = mix(binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])^sum)
	}
	var tail [16]byte
	copy(tail[:], data)
	d.sum = mix(binary.LittleEndian.Uint64(tail[:]), binary.LittleEndian.Uint64(tail[8:])^sum)
}

func (d *digest) text(s string) { d.write(unsafe.Slice(unsafe.StringData(s), len(s))) }

// join adds a digest after those that it has.
func (d *digest) join(next digest) {
	d.word(next.sum)
	d.bytes += next.bytes
	d.linked, d.opaque, d.inexact = d.linked || next.linked, d.opaque || next.opaque, d.inexact || next.inexact
}

func joined(all []digest) (d digest) {
	for _, next := range all {
		d.join(next)
	}
	return d
}

// digestOf takes an addressable value.
func digestOf(v reflect.Value) digest { return walk(v).digest }

func walk(v reflect.Value) (w walker) {
	w.visit(v)
	// A list of what is left to visit takes the place of recursion, which a long linked list would overflow.
	for len(w.waiting) > 0 {
		next := w.waiting[len(w.waiting)-1]
		w.waiting = w.waiting[:len(w.waiting)-1]
		w.open(next)
	}
	return w
}

// holds reports whether a result leads to an argument's memory, as that of a filter or a reversal in place does.
func holds(result, argument reflect.Value) bool {
	switch kind := argument.Kind(); {
	case kind == reflect.Pointer, kind == reflect.Map:
		return walk(result).seen[placeOf(argument)] > 0
	case kind == reflect.Slice && result.Type() == argument.Type():
		return result.Pointer()-argument.Pointer() < uintptr(argument.Cap())*argument.Type().Elem().Size()
	default:
		return false
	}
}

func digestsOf(values []reflect.Value) []digest {
	all := make([]digest, len(values))
	for i, v := range values {
		all[i] = digestOf(v)
	}
	return all
}

type walker struct {
	digest
	// seen numbers the places in the order in which they were met.
	seen    map[place]int
	waiting []reflect.Value
}

func (w *walker) visit(v reflect.Value) {
	switch {
	case v.CanInt():
		w.scalar(uint64(v.Int()))
	case v.CanUint():
		w.scalar(v.Uint())
	case v.CanFloat():
		w.scalar(math.Float64bits(v.Float()))
	case v.Kind() == reflect.String:
		w.text(v.String())
	default:
		w.visitCompound(v)
	}
}

func (w *walker) scalar(value uint64) {
	w.word(value)
	w.bytes += 8
}

func (w *walker) visitCompound(v reflect.Value) {
	traits := traitsOf(v.Type())
	w.inexact = w.inexact || traits.hasEqual
	switch kind := v.Kind(); {
	case traits.flat:
		w.write(unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size()))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			w.visit(field(v, i))
		}
	case kind == reflect.Array:
		w.visitElements(v)
	case kind == reflect.Slice && traitsOf(v.Type().Elem()).flat:
		w.write(bytesOf(v))
	case (kind == reflect.Slice || kind == reflect.Map) && v.Len() == 0, v.IsNil():
		w.word(0)
	case v.Type() == errorType:
		w.text(fmt.Sprint(v.Interface()))
	case kind == reflect.Interface:
		w.text(v.Elem().Type().String())
		w.visit(settable(v.Elem()))
	case kind == reflect.Pointer:
		w.visitPointer(v)
	case kind == reflect.Slice || kind == reflect.Map:
		w.follow(v)
	default:
		w.opaque = true
	}
}

// visitPointer keeps out of what the whole process shares.
func (w *walker) visitPointer(v reflect.Value) {
	w.linked = true
	switch pkg := v.Type().Elem().PkgPath(); {
	case v.Type() == reflect.TypeFor[*time.Location]():
		w.text(fmt.Sprint(v.Interface()))
	case pkg == "reflect" || pkg == "internal/abi" || pkg == "runtime":
		w.word(uint64(v.Pointer()))
		w.inexact = true
	case pkg == "os":
		w.opaque = true
	default:
		w.follow(v)
	}
}

// follow leaves a place to be opened, unless it has been met before.
func (w *walker) follow(v reflect.Value) {
	if w.seen == nil {
		w.seen = map[place]int{}
	}
	number, met := w.seen[placeOf(v)]
	if !met {
		number = len(w.seen) + 1
		w.seen[placeOf(v)], w.waiting = number, append(w.waiting, v)
	}
	w.word(uint64(number))
}

func (w *walker) open(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		w.visit(v.Elem())
	case reflect.Slice:
		w.visitElements(v)
	default:
		w.visitMap(v)
	}
}

func (w *walker) visitElements(v reflect.Value) {
	w.word(uint64(v.Len()))
	for i := range v.Len() {
		w.visit(v.Index(i))
	}
}

// visitMap takes the entries in an order that depends on their keys alone.
func (w *walker) visitMap(m reflect.Value) {
	type entry struct {
		key, value reflect.Value
		rank       uint64
	}
	keys := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), m.Len(), m.Len())
	values := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), m.Len(), m.Len())
	entries := make([]entry, 0, m.Len())
	for all := m.MapRange(); all.Next(); {
		e := entry{key: keys.Index(len(entries)), value: values.Index(len(entries))}
		e.key.SetIterKey(all)
		e.value.SetIterValue(all)
		e.rank = rankOf(e.key)
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.rank == b.rank && a.key.Kind() == reflect.Pointer { // two keys that look alike
			w.inexact = true
			return cmp.Compare(a.key.Pointer(), b.key.Pointer())
		}
		return cmp.Compare(a.rank, b.rank)
	})
	w.word(uint64(len(entries)))
	for _, e := range entries {
		w.visit(e.key)
		w.visit(e.value)
	}
}

// rankOf digests a key, and what it points to, but goes no further: a node of a graph would lead to all the others.
func rankOf(key reflect.Value) uint64 {
	var w walker
	w.visit(key)
	for _, next := range slices.Clone(w.waiting) {
		if next.Kind() == reflect.Pointer {
			w.open(next)
		}
	}
	return w.sum
}

// traits are what is worth knowing of a type only once.
type traits struct {
	// flat is set if a value is nothing but its bytes, with no pointer and no padding among them.
	flat     bool
	hasEqual bool
}

var (
	errorType   = reflect.TypeFor[error]()
	knownTraits = map[reflect.Type]traits{}
)

func traitsOf(t reflect.Type) traits {
	known, met := knownTraits[t]
	if met {
		return known
	}
	_, known.hasEqual = t.MethodByName("Equal")
	switch kind := t.Kind(); {
	case known.hasEqual && kind >= reflect.Array:
	case kind == reflect.Array:
		known.flat = traitsOf(t.Elem()).flat
	case kind == reflect.Struct:
		var size uintptr
		for i := range t.NumField() {
			if f := t.Field(i); traitsOf(f.Type).flat {
				size += f.Type.Size()
			}
		}
		known.flat = size == t.Size()
	default:
		known.flat = kind < reflect.Array // the booleans and the numbers
	}
	knownTraits[t] = known
	return known
}
