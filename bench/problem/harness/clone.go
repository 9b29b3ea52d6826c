package harness

import "reflect"

var errorType = reflect.TypeFor[error]()

// clone returns a deep copy, which still shares the given places. Errors and the keys of maps keep their identity.
func clone[T any](value T, shared map[place]bool) T {
	c := cloner{shared: shared, copies: map[place]reflect.Value{}}
	c.detach(reflect.ValueOf(&value).Elem())
	for len(c.waiting) > 0 {
		elements := c.waiting[len(c.waiting)-1]
		c.waiting = c.waiting[:len(c.waiting)-1]
		c.detachAll(elements)
	}
	return value
}

type cloner struct {
	shared map[place]bool
	copies map[place]reflect.Value
	// waiting are shallow copies whose elements still lead into the original.
	waiting []reflect.Value
}

// detach replaces each reference in v by one to a copy.
func (c *cloner) detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			c.detach(field(v, i))
		}
	case reflect.Array:
		c.detachAll(v)
	case reflect.Interface:
		if !v.IsNil() && !v.Elem().Type().Implements(errorType) {
			inner := settable(v.Elem())
			c.detach(inner)
			v.Set(inner)
		}
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if !v.IsNil() && !isForeign(v.Type()) && !c.shared[placeOf(v)] {
			v.Set(c.copyOf(v))
		}
	}
}

func (c *cloner) detachAll(elements reflect.Value) {
	if holds(elements.Type().Elem(), references...) {
		for i := range elements.Len() {
			c.detach(elements.Index(i))
		}
	}
}

func (c *cloner) copyOf(v reflect.Value) reflect.Value {
	copied, known := c.copies[placeOf(v)]
	switch {
	case known:
	case v.Kind() == reflect.Map:
		copied = reflect.MakeMapWithSize(v.Type(), v.Len())
		c.copies[placeOf(v)] = copied
		for entries := v.MapRange(); entries.Next(); {
			value := settable(entries.Value())
			c.detach(value)
			copied.SetMapIndex(entries.Key(), value)
		}
	default:
		copied = shallowCopy(elementsOf(v))
		if c.waiting = append(c.waiting, copied); v.Kind() == reflect.Pointer {
			copied = copied.Index(0).Addr().Convert(v.Type())
		}
		c.copies[placeOf(v)] = copied
	}
	return copied
}
