package harness

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"
)

// place names the memory behind a pointer, a slice or a map.
type place struct {
	at     unsafe.Pointer
	of     reflect.Type
	length int
}

func placeOf(v reflect.Value) place {
	if v.Kind() == reflect.Slice {
		return place{v.UnsafePointer(), v.Type(), v.Len()}
	}
	return place{v.UnsafePointer(), v.Type(), 0}
}

// isForeign is true of pointers into what the whole process shares, which must be neither copied nor put back.
func isForeign(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Name() != "Time" &&
		slices.Contains([]string{"time", "reflect", "internal/abi", "os", "runtime"}, t.Elem().PkgPath())
}

// holds reports whether a value of a type has, within its own bytes, one of some kinds.
func holds(t reflect.Type, kinds ...reflect.Kind) bool {
	switch t.Kind() {
	case reflect.Array:
		return holds(t.Elem(), kinds...)
	case reflect.Struct:
		for i := range t.NumField() {
			if holds(t.Field(i).Type, kinds...) {
				return true
			}
		}
	}
	return slices.Contains(kinds, t.Kind())
}

var references = []reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}

// field returns a struct's field as one that can be read and set, exported or not.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// settable returns a shallow copy.
func settable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// elementsOf returns what a pointer or a slice leads to, as a slice.
func elementsOf(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Slice {
		return v.Slice(0, v.Len()) // a copy of the header, which stays as it is if v is set
	}
	return reflect.NewAt(reflect.ArrayOf(1, v.Type().Elem()), v.UnsafePointer()).Elem().Slice(0, 1)
}

func shallowCopy(elements reflect.Value) reflect.Value {
	copied := reflect.MakeSlice(elements.Type(), elements.Len(), elements.Len())
	reflect.Copy(copied, elements)
	return copied
}

func bytesOf(elements reflect.Value) []byte {
	return unsafe.Slice((*byte)(elements.UnsafePointer()), elements.Len()*int(elements.Type().Elem().Size()))
}

// snapshot has a shallow copy of every block of memory that a value reaches. Putting those back in place undoes any
// change, makes no garbage, and leaves the input where it was in memory.
type snapshot struct {
	blocks []block
	tables []table
	seen   map[place]bool
	bytes  int
}

type block struct {
	live, saved           reflect.Value
	liveBytes, savedBytes []byte
}

type table struct {
	live         reflect.Value
	keys, values []reflect.Value
}

func snapshotOf(root reflect.Value) *snapshot {
	s := &snapshot{seen: map[place]bool{}}
	// A list of what is left to visit takes the place of recursion, which a long linked list would overflow.
	for waiting := []reflect.Value{root}; len(waiting) > 0; {
		v := waiting[len(waiting)-1]
		waiting = s.visit(v, waiting[:len(waiting)-1])
	}
	return s
}

func (s *snapshot) visit(v reflect.Value, waiting []reflect.Value) []reflect.Value {
	switch v.Kind() {
	case reflect.String:
		s.bytes += v.Len()
	case reflect.Struct:
		for i := range v.NumField() {
			waiting = append(waiting, field(v, i))
		}
	case reflect.Array:
		return s.visitAll(v, waiting)
	case reflect.Interface:
		if !v.IsNil() {
			return append(waiting, settable(v.Elem()))
		}
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if v.IsNil() || isForeign(v.Type()) || s.seen[placeOf(v)] {
			break
		}
		if s.seen[placeOf(v)] = true; v.Kind() == reflect.Map {
			return s.visitMap(v, waiting)
		}
		live := elementsOf(v)
		saved := shallowCopy(live)
		s.blocks, s.bytes = append(
			s.blocks,
			block{live, saved, bytesOf(live), bytesOf(saved)},
		), s.bytes+len(
			bytesOf(live),
		)
		return s.visitAll(live, waiting)
	}
	return waiting
}

func (s *snapshot) visitAll(elements reflect.Value, waiting []reflect.Value) []reflect.Value {
	if t := elements.Type().Elem(); holds(t, references...) || holds(t, reflect.String) {
		for i := range elements.Len() {
			if element := elements.Index(i); t.Kind() == reflect.String {
				s.bytes += element.Len()
			} else {
				waiting = append(waiting, element)
			}
		}
	}
	return waiting
}

func (s *snapshot) visitMap(m reflect.Value, waiting []reflect.Value) []reflect.Value {
	t := table{live: settable(m)}
	for entries := m.MapRange(); entries.Next(); {
		t.keys, t.values = append(t.keys, settable(entries.Key())), append(t.values, settable(entries.Value()))
	}
	s.tables, s.bytes = append(s.tables, t), s.bytes+m.Len()*int(m.Type().Key().Size()+m.Type().Elem().Size())
	return append(append(waiting, t.keys...), t.values...)
}

func (b block) changed() bool { return !bytes.Equal(b.liveBytes, b.savedBytes) }

func (t table) changed() bool {
	if t.live.Len() != len(t.keys) {
		return true
	}
	now := reflect.New(t.live.Type().Elem())
	raw := func(pointer reflect.Value) []byte {
		return unsafe.Slice((*byte)(pointer.UnsafePointer()), pointer.Type().Elem().Size())
	}
	for i, key := range t.keys {
		value := t.live.MapIndex(key)
		if !value.IsValid() {
			return true
		}
		if now.Elem().Set(value); !bytes.Equal(raw(now), raw(t.values[i].Addr())) {
			return true
		}
	}
	return false
}

func (s *snapshot) changed() bool {
	return slices.ContainsFunc(s.blocks, block.changed) || slices.ContainsFunc(s.tables, table.changed)
}

// restore writes only where there was a change, since the rest may be memory that cannot be written.
func (s *snapshot) restore() {
	for _, b := range s.blocks {
		if b.changed() {
			reflect.Copy(b.live, b.saved)
		}
	}
	for _, t := range s.tables {
		if t.changed() {
			t.live.Clear()
			for i, key := range t.keys {
				t.live.SetMapIndex(key, t.values[i])
			}
		}
	}
}
