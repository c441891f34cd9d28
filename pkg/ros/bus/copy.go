package bus

import (
	"reflect"
	"sync"
)

// Copy makes *dst a deep copy of *src, reusing dst's slices, so that it soon stops allocating.
func Copy[M any](dst, src *M) { CopyAny(dst, src) }

// CopyAny is Copy for two pointers to the same message type.
func CopyAny(dst, src any) {
	to := reflect.ValueOf(dst).Elem()
	copierOf(to.Type())(to, reflect.ValueOf(src).Elem())
}

type copier func(dst, src reflect.Value)

var copiers sync.Map // reflect.Type to copier

func copierOf(t reflect.Type) copier {
	known, ok := copiers.Load(t)
	if !ok {
		known, _ = copiers.LoadOrStore(t, newCopier(t))
	}
	return known.(copier)
}

func newCopier(t reflect.Type) copier {
	switch {
	case t.Comparable(): // so it holds no slice
		return reflect.Value.Set
	case t.Kind() == reflect.Struct:
		fields := make([]copier, t.NumField())
		for i := range fields {
			fields[i] = copierOf(t.Field(i).Type)
		}
		return func(dst, src reflect.Value) {
			for i, copyField := range fields {
				copyField(dst.Field(i), src.Field(i))
			}
		}
	default:
		return sequenceCopier(t)
	}
}

func sequenceCopier(t reflect.Type) copier {
	flat, copyElement := t.Elem().Comparable(), copierOf(t.Elem())
	return func(dst, src reflect.Value) {
		if t.Kind() == reflect.Slice {
			dst.SetLen(0)
			dst.Grow(src.Len())
			dst.SetLen(src.Len())
		}
		if flat {
			reflect.Copy(dst, src)
			return
		}
		for i := range src.Len() {
			copyElement(dst.Index(i), src.Index(i))
		}
	}
}
