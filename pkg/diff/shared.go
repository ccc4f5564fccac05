package diff

import (
	"fmt"
	"slices"
	"strings"
)

// manyObjects is how many have to share a change for it to be shown once.
const manyObjects = 3

// takeSharedChanges moves the hunks that many objects have in common out of their
// entries. Hunks that the same objects share are shown together.
func (r *review) takeSharedChanges() part {
	owners := map[string][]int{}
	for i, e := range r.entries {
		for _, h := range e.hunks {
			if key := h.key(); e.sign == "~" && h.isShareable() && !slices.Contains(owners[key][max(len(owners[key])-1, 0):], i) {
				owners[key] = append(owners[key], i)
			}
		}
	}
	type group struct {
		owners []int
		hunks  []hunk
	}
	var groups []*group
	byOwners, placed := map[string]*group{}, map[string]bool{}
	for _, e := range r.entries {
		e.hunks = slices.DeleteFunc(e.hunks, func(h hunk) bool {
			key := h.key()
			if e.sign != "~" || len(owners[key]) < manyObjects {
				return false
			}
			e.shared++
			if !placed[key] {
				placed[key] = true
				who := fmt.Sprint(owners[key])
				if byOwners[who] == nil {
					byOwners[who] = &group{owners: owners[key]}
					groups = append(groups, byOwners[who])
				}
				byOwners[who].hunks = append(byOwners[who].hunks, h)
			}
			return true
		})
		if len(e.hunks) == 0 {
			e.hunks = nil
		}
	}
	p := part{name: "The same change in several objects"}
	for _, g := range groups {
		block := append([]line{{title, fmt.Sprintf("~ %d objects", len(g.owners))}}, linesOf(g.hunks)...)
		p.blocks = append(p.blocks, append(block, r.roll(g.owners)...))
	}
	return p
}

// roll names entries. Of more than a few it says each kind once, and leaves the sources out.
func (r *review) roll(indexes []int) (lines []line) {
	const width = 200
	if len(indexes) <= manyObjects {
		for _, i := range indexes {
			lines = append(lines, line{remark, "· " + r.entries[i].label})
		}
		return lines
	}
	var previous *entry
	for _, i := range indexes {
		e, word := r.entries[i], "; "+r.entries[i].name
		if previous != nil && previous.kind() == e.kind() {
			word = ", " + strings.TrimPrefix(e.name, e.kind()+"/")
		}
		if last := len(lines) - 1; previous != nil && previous.namespace == e.namespace && len(lines[last].text)+len(word) <= width {
			lines[last].text += word
		} else {
			lines = append(lines, line{remark, "· " + strings.TrimPrefix("in "+e.namespace+": ", "in : ") + e.name})
		}
		previous = e
	}
	return lines
}

func (h hunk) key() string { return fmt.Sprint(h.path, h.lines) }

// isShareable is false where something is hidden, which may differ between objects.
func (h hunk) isShareable() bool {
	return !slices.ContainsFunc(h.lines, func(l line) bool {
		return strings.Contains(l.text, "…") || strings.Contains(l.text, "***") || strings.Contains(l.text, "--full")
	})
}
