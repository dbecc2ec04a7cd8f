// Package tree holds a JSON document with its keys in order and its numbers exact, and writes it
// as JSON or YAML. The general-purpose encoders lose the first two, and take seconds on a large API.
//
// A value in a tree is an [Object], a []any, a string, a [json.Number], a bool or nil.
package tree

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// An Object is a JSON object.
type Object []Member

// A Member is one key of an [Object].
type Member struct {
	Key   string
	Value any
}

// Get returns the value of a key, or nil.
func (o Object) Get(key string) any {
	for _, m := range o {
		if m.Key == key {
			return m.Value
		}
	}
	return nil
}

// With returns a copy of the object in which the key has this value.
func (o Object) With(key string, value any) Object {
	o = slices.Clone(o)
	if i := slices.IndexFunc(o, func(m Member) bool { return m.Key == key }); i >= 0 {
		o[i].Value = value
		return o
	}
	return append(o, Member{key, value})
}

// A KeyOrder lists the keys that come first. Others follow alphabetically, with x-* last.
type KeyOrder []string

// Sort sorts an object's members in place.
func (order KeyOrder) Sort(o Object) {
	rank := func(key string) int {
		if strings.HasPrefix(key, "x-") {
			return len(order) + 1
		}
		if i := slices.Index(order, key); i >= 0 {
			return i
		}
		return len(order)
	}
	slices.SortFunc(o, func(a, b Member) int { return cmp.Or(rank(a.Key)-rank(b.Key), strings.Compare(a.Key, b.Key)) })
}

// From makes a tree of a Go value. A struct gives the non-zero fields that have a "key" tag, and a
// map its entries, in the given order. A type can stand for another value through MarshalYAML, as
// all of kin-openapi's do. From panics on anything else, since only our own code calls it.
func From(value any, order KeyOrder) any {
	switch v := value.(type) {
	case nil, string, bool, json.Number:
		return value
	case int32:
		return json.Number(strconv.Itoa(int(v)))
	case Object:
		converted := make(Object, len(v))
		for i, m := range v {
			converted[i] = Member{m.Key, From(m.Value, order)}
		}
		return converted
	case interface{ MarshalYAML() (any, error) }:
		standIn, err := v.MarshalYAML()
		if err != nil {
			panic(err)
		}
		return From(standIn, order)
	}
	return fromReflected(reflect.Indirect(reflect.ValueOf(value)), order)
}

func fromReflected(v reflect.Value, order KeyOrder) any {
	object := Object{}
	switch v.Kind() {
	case reflect.Struct:
		var buffer [16]Member // spares growing the object field by field
		set := buffer[:0]
		for i, key := range keysOf(v.Type()) {
			switch field := v.Field(i); {
			case key == "" || field.IsZero():
			case field.Type() == reflect.TypeFor[string]():
				set = append(set, Member{key, field.String()})
			default:
				set = append(set, Member{key, From(field.Interface(), order)})
			}
		}
		object = append(object, set...)
	case reflect.Map:
		object = make(Object, 0, v.Len())
		for key, entry := range v.Seq2() {
			object = append(object, Member{key.String(), From(entry.Interface(), order)})
		}
		order.Sort(object)
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = From(v.Index(i).Interface(), order)
		}
		return items
	case reflect.String:
		return v.String()
	case reflect.Bool:
		return v.Bool()
	case reflect.Int, reflect.Int32, reflect.Uint64:
		return json.Number(fmt.Sprint(v.Interface()))
	default:
		panic(fmt.Sprintf("tree: no JSON form for a %s", v.Kind()))
	}
	return object
}

var keysByType sync.Map

// keysOf returns the "key" tag of each field of a struct.
func keysOf(t reflect.Type) []string {
	if keys, ok := keysByType.Load(t); ok {
		return keys.([]string)
	}
	var keys []string
	for field := range t.Fields() {
		keys = append(keys, field.Tag.Get("key"))
	}
	keysByType.Store(t, keys)
	return keys
}
