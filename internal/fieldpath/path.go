// Package fieldpath names the fields of an object. A [Path] is one field. A
// [Rule] is a pattern in the language of --ignore, in which every Path's String
// is a valid rule for that field.
package fieldpath

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Path leads from the root of an object to a field. Extending one copies it.
type Path []Step

// Step selects a map's entry or a list's item.
type Step struct {
	Field  string
	IsItem bool
	Index  int
	Key    Key // identifies the item if its list has a key; else Index does
}

// Field returns the path of an entry in the map at p.
func (p Path) Field(name string) Path { return append(slices.Clip(p), Step{Field: name}) }

// Item returns the path of an item in the list at p. key may be nil.
func (p Path) Item(index int, key Key) Path {
	return append(slices.Clip(p), Step{IsItem: true, Index: index, Key: key})
}

// String returns the path as in `spec.containers[name=web].env[0]`.
func (p Path) String() string {
	var out strings.Builder
	for i, step := range p {
		switch {
		case step.IsItem && (step.Key == nil || step.Key[0].Name == ""):
			fmt.Fprintf(&out, "[%d]", step.Index)
		case step.IsItem:
			out.WriteString("[" + step.Key.String() + "]")
		case !isBare(step.Field, "_-$"):
			out.WriteString("[" + quote(step.Field) + "]")
		case i > 0:
			out.WriteString("." + step.Field)
		default:
			out.WriteString(step.Field)
		}
	}
	return out.String()
}

func isBare(s, punctuation string) bool {
	return s != "" && !strings.ContainsFunc(s, func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune(punctuation, char)
	})
}

func quote(s string) string { return strings.ReplaceAll(strconv.Quote(s), "*", `\*`) }

// Find returns the value at p, or nil. It also returns the keys and indexes
// that lead there, or as far as value has them.
func (p Path) Find(value any) (found any, route []string) {
	for _, step := range p {
		if !step.IsItem {
			m, _ := value.(map[string]any)
			child, ok := m[step.Field]
			if !ok {
				return nil, route
			}
			value, route = child, append(route, step.Field)
			continue
		}
		list, _ := value.([]any)
		index := step.indexIn(list)
		if index < 0 {
			return nil, route
		}
		value, route = list[index], append(route, strconv.Itoa(index))
	}
	return value, route
}

// With returns root with a value at p, and leaves root as it is. It makes the maps
// that are missing on the way, but no list item.
func (p Path) With(root, value any) any {
	if len(p) == 0 {
		return value
	}
	if !p[0].IsItem {
		m, _ := root.(map[string]any)
		out := map[string]any{}
		maps.Copy(out, m)
		out[p[0].Field] = p[1:].With(m[p[0].Field], value)
		return out
	}
	list, _ := root.([]any)
	if index := p[0].indexIn(list); index >= 0 {
		list = slices.Clone(list)
		list[index] = p[1:].With(list[index], value)
	}
	return list
}

// indexIn returns -1 if the list lacks the item.
func (s Step) indexIn(list []any) int {
	switch {
	case s.Key != nil:
		return slices.IndexFunc(list, s.Key.Identifies)
	case s.Index < len(list):
		return s.Index
	}
	return -1
}

// Locate returns the route, as [Path.Find] does, to a field as the server names
// it: "spec.ports[0].port", ".spec.ports[port=80]", "data[a.b]" or "data.a.b".
// Only the object can tell which dots are part of a key.
func Locate(value any, field string) (route []string) {
	for field = strings.TrimLeft(field, ".[]"); field != ""; field = strings.TrimLeft(field, ".[]") {
		var step string
		switch container := value.(type) {
		case map[string]any:
			for key := range container {
				rest, ok := strings.CutPrefix(field, key)
				if ok && len(key) > len(step) && (rest == "" || strings.Contains(".[]", rest[:1])) {
					step = key
				}
			}
			value, field = container[step], field[len(step):]
		case []any:
			var selector string
			selector, field, _ = strings.Cut(field, "]")
			if index := locateItem(container, selector); index >= 0 {
				step, value = strconv.Itoa(index), container[index]
			}
		}
		if step == "" {
			break
		}
		route = append(route, step)
	}
	return route
}

func locateItem(list []any, selector string) int {
	rule, err := Parse("list[" + selector + "]")
	for i, item := range list {
		if err == nil && rule.segments[1].matchesItem(i, item) {
			return i
		}
	}
	return -1
}
