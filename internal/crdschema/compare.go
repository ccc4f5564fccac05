package crdschema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

type comparison struct{ changes []Change }

func (c *comparison) add(kind Kind, path, detail string) {
	c.changes = append(c.changes, Change{Kind: kind, Path: path, Detail: detail})
}

func (c *comparison) node(path string, before, after Schema) {
	if !after.takes(before.typeName()) {
		c.add(Retyped, path, before.typeName()+" → "+after.typeName())
		return
	}
	c.unknownKeys(path, before, after)
	for _, keyword := range keysOf(before, after) {
		switch old, next := before[keyword], after[keyword]; {
		case keyword == "properties":
			c.properties(path, before, after)
		case (keyword == "items" || keyword == "additionalProperties") && before.child(keyword) != nil && after.child(keyword) != nil:
			c.node(path+map[string]string{"items": "[*]", "additionalProperties": ".*"}[keyword], before.child(keyword), after.child(keyword))
		case !reflect.DeepEqual(old, next):
			c.keyword(path, keyword, old, next)
		}
	}
}

// unknownKeys finds a map that stops taking any key, or any value for it.
func (c *comparison) unknownKeys(path string, before, after Schema) {
	switch values := after.child("additionalProperties"); {
	case after.keepsUnknown():
	case before.keepsUnknown() && values != nil:
		c.add(Retyped, join(path, "*"), "any → "+values.typeName())
	case before.keepsUnknown(), before.child("additionalProperties") != nil && values == nil:
		c.add(Removed, join(path, "*"), "every key that the schema does not name")
	}
}

func (c *comparison) properties(path string, before, after Schema) {
	for _, name := range keysOf(before.child("properties"), after.child("properties")) {
		old, next, at := before.property(name), after.property(name), join(path, name)
		if next == nil {
			next = after.child("additionalProperties")
		}
		if old == nil {
			old = before.child("additionalProperties")
		}
		switch {
		case old != nil && next != nil:
			c.node(at, old, next)
		case old == nil && before.keepsUnknown() && !after.isImplicit(path, name) && !(next.takes("any") && next.keepsUnknown()):
			c.add(Retyped, at, "any → "+next.typeName())
		case old == nil:
			c.add(Added, at, next.describe())
		case after.keepsUnknown() || after.isImplicit(path, name):
			c.add(Other, at, "no longer described, but kept")
		default:
			c.add(Removed, at, old.describe())
		}
	}
}

func (s Schema) describe() string {
	switch count := s.countFields(); count {
	case 0:
		return s.typeName()
	case 1:
		return s.typeName() + " with 1 field"
	default:
		return fmt.Sprintf("%s with %d fields", s.typeName(), count)
	}
}

func (c *comparison) keyword(path, keyword string, old, next any) {
	gone, come := missingFrom(next, old), missingFrom(old, next)
	switch {
	case keyword == "description":
		c.changes = append(c.changes, Change{Kind: Description, Path: path, Keyword: keyword, Old: old, New: next})
	case keyword == "nullable" && old == true:
		c.add(Tightened, path, "no longer nullable")
	case keyword == "enum" && old == nil:
		c.add(Tightened, path, "now only "+strings.Join(come, ", "))
	case keyword == "enum" && next != nil && gone != nil:
		c.add(Tightened, path, "no longer takes "+strings.Join(gone, ", "))
		c.addIfAny(Other, path, "also takes ", come)
	case keyword == "enum" && next != nil && come != nil:
		c.addIfAny(Other, path, "also takes ", come)
	case keyword == "required" && (gone != nil || come != nil):
		c.addIfAny(Tightened, path, "now requires ", come)
		c.addIfAny(Other, path, "no longer requires ", gone)
	default:
		c.changes = append(c.changes, Change{Kind: Other, Path: path, Keyword: keyword, Old: old, New: next})
	}
}

func (c *comparison) addIfAny(kind Kind, path, words string, values []string) {
	if values != nil {
		c.add(kind, path, words+strings.Join(values, ", "))
	}
}

// missingFrom returns the items of other that list lacks.
func missingFrom(list, other any) (missing []string) {
	have, _ := list.([]any)
	items, _ := other.([]any)
	for _, item := range items {
		if !slices.ContainsFunc(have, func(h any) bool { return reflect.DeepEqual(h, item) }) {
			if item == "" {
				item = `""`
			}
			missing = append(missing, fmt.Sprint(item))
		}
	}
	return missing
}
