package fieldpath

import (
	"maps"
	"slices"
)

// Site is a field that a rule matches in a manifest or in the live object.
type Site struct {
	Path       Path
	Want, Live any  // nil where absent
	NewItem    bool // it is inside a list item that only the manifest has
}

// Rewriter replaces the fields of a manifest that rules match.
type Rewriter struct {
	// ListKey returns the key of the list at a path, if it knows one. It may be nil.
	ListKey func(Path) []string
	// Replace returns the value for a site, or nil for none.
	Replace func(Site) any
}

// Rewrite returns want with each site of the rule replaced. It changes neither
// argument. live may be nil.
func (w Rewriter) Rewrite(rule Rule, want, live map[string]any) map[string]any {
	out, _ := w.rewrite(rule.segments, Site{Want: want, Live: live}).(map[string]any)
	return out
}

func (w Rewriter) rewrite(segments []segment, at Site) any {
	if len(segments) == 0 {
		return w.Replace(at)
	}
	present := at.Want
	if present == nil {
		present = at.Live
	}
	switch present.(type) {
	case map[string]any:
		return w.rewriteMap(segments, at)
	case []any:
		return w.rewriteList(segments, at)
	}
	return at.Want
}

func (w Rewriter) rewriteMap(segments []segment, at Site) any {
	want, _ := at.Want.(map[string]any)
	live, _ := at.Live.(map[string]any)
	out := make(map[string]any, len(want))
	maps.Copy(out, want)
	for _, name := range Names(want, live) {
		if !segments[0].field.matches(name) {
			continue
		}
		value := w.rewrite(segments[1:], Site{at.Path.Field(name), want[name], live[name], at.NewItem})
		if value != nil {
			out[name] = value
		} else if want[name] != nil || len(segments) == 1 { // an explicit null above a site stays
			delete(out, name)
		}
	}
	inList := len(at.Path) > 0 && at.Path[len(at.Path)-1].IsItem
	if len(out) == 0 && !inList && (want == nil || len(want) > 0 && live == nil) {
		return nil // it held only sites, or was made only to hold them
	}
	return out
}

func (w Rewriter) rewriteList(segments []segment, at Site) any {
	want, _ := at.Want.([]any)
	live, _ := at.Live.([]any)
	out := make([]any, 0, len(want))
	for _, p := range pairItems(want, live, w.keyFor(segments[0], at.Path, want, live)) {
		item, last := p.a, len(segments) == 1
		matches := p.inA >= 0 && segments[0].matchesItem(p.inA, p.a) || p.inA < 0 && last && segments[0].matchesItem(p.inB, p.b)
		if matches {
			item = w.rewrite(segments[1:], Site{at.Path.Item(p.index(), p.key), p.a, p.b, at.NewItem || p.inB < 0 && !last})
		}
		switch {
		case p.inA < 0 && item != nil:
			out = slices.Insert(out, min(p.inB, len(out)), item)
		case p.inA >= 0 && (item != nil || !matches):
			out = append(out, item)
		}
	}
	if len(out) == 0 && (want == nil || len(want) > 0 && live == nil) {
		return nil
	}
	return out
}

// keyFor chooses how items pair up: by the list's own key, else by what the
// segment selects on, else by a customary key, else by position.
func (w Rewriter) keyFor(s segment, path Path, want, live []any) []string {
	if w.ListKey != nil {
		if names := w.ListKey(path); keyed(names, want, live) {
			return names
		}
	}
	var selected []string
	for _, sel := range s.selects {
		selected = append(selected, sel.name)
	}
	switch {
	case keyed(selected, want, live):
		return selected
	case s.index >= 0:
		return nil
	}
	return guessKey(want, live)
}

// Sites returns the fields that the rule matches in either object.
func (r Rule) Sites(want, live map[string]any, listKey func(Path) []string) []Site {
	var sites []Site
	Rewriter{listKey, func(s Site) any {
		sites = append(sites, s)
		return s.Want
	}}.Rewrite(r, want, live)
	return sites
}
