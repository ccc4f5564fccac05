package merge

import (
	"slices"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/gotype"
	"github.com/kapply/kapply/internal/object"
)

// keeper carries the live fields that adoption found and the manifest lacks. Mostly
// the merge leaves those alone by itself. Inside an atomic value it cannot: writing
// a Role's rules would lose a resourceNames that only the cluster has. So these go on
// record, by their place in the live object, and are carried into each later write.
type keeper struct {
	shape shape
	live  object.Map
	paths []string // those on record
}

// noteKept lists the live fields that the manifest lacks.
func (d *draft) noteKept(m *merger) {
	for _, change := range fieldpath.Compare(nil, object.WithoutNulls(m.want), d.After) {
		want, wasList := change.Old.([]any)
		if change.Old != nil && (!wasList || len(want) == len(object.Get[[]any](change.New))) || isZero(change.New) {
			continue
		}
		d.Kept = append(d.Kept, change.Path.String())
		atomic := slices.IndexFunc(m.atomicsLeft, func(p fieldpath.Path) bool {
			return len(p) < len(change.Path) && change.Path[:len(p)].String() == p.String()
		})
		if atomic >= 0 && d.manifest.ID.Type() != object.CRD { // a schema may have thousands, and has a guard of its own
			path := slices.Clone(change.Path)
			for i := len(m.atomicsLeft[atomic]); i < len(path); i++ {
				path[i].Key = nil
			}
			if !slices.Contains(d.manifest.Defaults, path.String()) {
				d.keptOnRecord = append(d.keptOnRecord, path)
				d.nextState.Keep = append(d.nextState.Keep, path.String())
			}
		}
	}
	if d.keptOnRecord == nil {
		return
	}
	plain := d.Before
	for _, path := range m.atomicsLeft {
		wanted, _ := path.Find(m.want)
		plain = object.Get[object.Map](path.With(plain, object.WithoutNulls(wanted)))
	}
	d.withoutKept = guarded(d.live, MergePatch, patchBetween(d.live, plain, d.live.Marks))
}

// withKept returns content with the kept fields that still have a place in it, and
// their paths there.
func (k keeper) withKept(content object.Map) (object.Map, []string) {
	var paths []string
	if content == nil {
		return content, nil
	}
	original := content
	for _, rule := range rulesFor(k.paths) {
		for _, site := range rule.Sites(k.live, nil, k.shape.listKeyAt) {
			if path := k.placeIn(original, site.Path); path != nil {
				content = object.Get[object.Map](path.With(content, site.Want))
				paths = append(paths, path.String())
			}
		}
	}
	return content, paths
}

// rulesFor returns the rules for exact paths, as Path.String writes them.
func rulesFor(paths []string) []fieldpath.Rule {
	var rules []fieldpath.Rule
	for _, path := range paths {
		if rule, err := fieldpath.Parse(path); err == nil {
			rules = append(rules, rule)
		}
	}
	return rules
}

// placeIn translates the path of a live field into content. It returns nil if the
// field's item or struct has left the manifest, or if the manifest now sets it.
func (k keeper) placeIn(content object.Map, livePath fieldpath.Path) fieldpath.Path {
	path := slices.Clone(livePath)
	for i, step := range livePath {
		want, _ := path[:i].Find(content)
		typ := k.shape.cursorAt(path[:i]).typ
		_, isSet := object.Get[object.Map](want)[step.Field]
		switch {
		case i == len(path)-1 && (isSet || step.IsItem):
			return nil
		case want == nil && (i < len(path)-1 || typ.Kind() != gotype.Map || parentLacks(content, path[:i])):
			return nil
		case step.IsItem && step.Key == nil:
			live, _ := livePath[:i].Find(k.live)
			path[i].Index = successor(typ.Item(), object.Get[[]any](want), object.Get[[]any](live), step.Index)
			if path[i].Index < 0 {
				return nil
			}
		}
	}
	return path
}

func parentLacks(content object.Map, path fieldpath.Path) bool {
	parent, _ := path[:len(path)-1].Find(content)
	return parent == nil
}

// successor returns which of the manifest's items stands for a live one, or -1. It
// is the same item, or else one that has the same name or only one field changed.
func successor(typ *gotype.Type, want, live []any, index int) int {
	fits := func(item, other any) bool { return compare(typ, object.WithoutNulls(item), other) < different }
	if index < len(want) && fits(want[index], live[index]) {
		return index
	}
	best := -1
	for i, item := range want {
		fields := object.Get[object.Map](item)
		changed := 0
		for name, value := range fields {
			if compare(typ.Field(name), object.WithoutNulls(value), object.Get[any](live[index], name)) == different {
				changed++
			}
		}
		sameName := fields["name"] != nil && object.Equal(fields["name"], object.Get[any](live[index], "name")) &&
			object.Equal(fields["kind"], object.Get[any](live[index], "kind"))
		switch {
		case changed == 0:
			return i
		case slices.ContainsFunc(live, func(other any) bool { return fits(item, other) }): // it is another item
		case (sameName || changed == 1 && len(fields) > 1 && fields["name"] == nil) && (best < 0 || i == index):
			best = i
		}
	}
	return best
}
