package harness

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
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

// field returns a struct's field as one that can be read and set, exported or not.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

func fieldsOf(v reflect.Value) []reflect.Value {
	fields := make([]reflect.Value, v.NumField())
	for i := range fields {
		fields[i] = field(v, i)
	}
	return fields
}

// argumentsOf returns the values of an input. An empty slice is taken at its capacity, where a variant would write.
func argumentsOf(input reflect.Value) []reflect.Value {
	arguments := fieldsOf(input)
	for i, v := range arguments {
		if isEmptySlice(v) {
			arguments[i] = settable(v.Slice(0, v.Cap()))
		}
	}
	return arguments
}

func isEmptySlice(v reflect.Value) bool { return v.Kind() == reflect.Slice && v.Len() == 0 }

// settable returns a shallow copy.
func settable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// rowOf returns a slice that holds just a shallow copy of v.
func rowOf(v reflect.Value, slice reflect.Type) reflect.Value {
	row := reflect.MakeSlice(slice, 1, 1)
	row.Index(0).Set(v)
	return row
}

func bytesOf(elements reflect.Value) []byte {
	return unsafe.Slice((*byte)(elements.UnsafePointer()), elements.Len()*int(elements.Type().Elem().Size()))
}

// isSequence reports whether a type is shaped like an iter.Seq or an iter.Seq2.
func isSequence(t reflect.Type) bool {
	if t.Kind() != reflect.Func || t.NumIn() != 1 || t.NumOut() != 0 || t.In(0).Kind() != reflect.Func {
		return false
	}
	yield := t.In(0)
	return yield.NumIn() >= 1 && yield.NumIn() <= 2 && yield.NumOut() == 1 && yield.Out(0) == reflect.TypeFor[bool]()
}

// collect consumes a sequence into a slice, of pairs if it yields two values, and sets it to one that yields them again.
// It digests each element as it comes, since a sequence may yield one buffer over and over.
func collect(sequence reflect.Value) (elements reflect.Value, sum digest) {
	yield := sequence.Type().In(0)
	element := yield.In(0)
	if yield.NumIn() == 2 {
		element = reflect.StructOf(
			[]reflect.StructField{{Name: "Key", Type: element}, {Name: "Value", Type: yield.In(1)}},
		)
	}
	valuesOf := func(i int) []reflect.Value {
		if yield.NumIn() == 2 {
			return fieldsOf(elements.Index(i))
		}
		return []reflect.Value{elements.Index(i)}
	}
	elements = reflect.New(reflect.SliceOf(element)).Elem()
	goOn := []reflect.Value{reflect.ValueOf(true)}
	sequence.Call([]reflect.Value{reflect.MakeFunc(yield, func(values []reflect.Value) []reflect.Value {
		n := elements.Len()
		elements.Grow(1)
		elements.SetLen(n + 1)
		for i, slot := range valuesOf(n) {
			slot.Set(values[i])
		}
		sum.join(digestOf(elements.Index(n)))
		return goOn
	})})
	sequence.Set(reflect.MakeFunc(sequence.Type(), func(yield []reflect.Value) []reflect.Value {
		for i := 0; i < elements.Len() && yield[0].Call(valuesOf(i))[0].Bool(); i++ {
			continue
		}
		return nil
	}))
	return elements, sum
}

// sameElements reports whether two values are slices that differ at most in their order.
func sameElements(a, b reflect.Value) bool {
	if a.Kind() == reflect.Interface && !a.IsNil() && !b.IsNil() {
		a, b = a.Elem(), b.Elem()
	}
	if a.Kind() != reflect.Slice || b.Kind() != reflect.Slice || a.Len() != b.Len() {
		return false
	}
	var balance uint64
	for i := range a.Len() {
		balance += digestOf(a.Index(i)).sum - digestOf(b.Index(i)).sum
	}
	return balance == 0
}

// spell writes out some values, if they are short.
func spell(values []reflect.Value, sums []digest) string {
	const mostBytes, longest = 2048, 200
	if slices.ContainsFunc(sums, func(d digest) bool { return d.bytes > mostBytes || d.linked || d.opaque }) {
		return ""
	}
	var words []string
	for _, v := range values {
		words = append(words, fmt.Sprintf("%#v", v.Interface()))
	}
	if text := strings.Join(words, ", "); len(text) <= longest {
		return text
	}
	return ""
}
