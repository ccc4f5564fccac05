package apply

import (
	"regexp"
	"slices"

	"github.com/kapply/kapply/internal/mask"
	"github.com/kapply/kapply/internal/object"
)

// Predecessors returns, for each ConfigMap or Secret that is created while one is pruned
// whose name differs only in kustomize's hash suffix, that pruned one.
func (p *Plan) Predecessors() map[*Change]*Change {
	suffix := regexp.MustCompile(`-[245-9bcdfghkmt]{10}$`)
	generations := map[Action]map[Ref][]*Change{Created: {}, Pruned: {}}
	for _, c := range p.Changes {
		stem := c.Ref
		stem.Name = suffix.ReplaceAllString(c.Ref.Name, "")
		isGenerated := stem != c.Ref && stem.Group == "" && (stem.Kind == "ConfigMap" || stem.Kind == object.Secret)
		if isGenerated && generations[c.Action] != nil && errOf(c.Problems) == nil {
			generations[c.Action][stem] = append(generations[c.Action][stem], c)
		}
	}
	predecessors := map[*Change]*Change{}
	for stem, created := range generations[Created] {
		if pruned := generations[Pruned][stem]; len(created) == 1 && len(pruned) == 1 {
			predecessors[created[0]] = pruned[0]
		}
	}
	return predecessors
}

// Since is [Change.BeforeAndAfter] with a predecessor as the object before.
func (c *Change) Since(predecessor *Change) (before, after []byte) {
	if c.planned == nil || predecessor.planned == nil {
		return nil, nil
	}
	_, created := c.planned.BeforeAndAfter()
	masker := mask.Masker{ID: c.planned.ID, Paths: slices.Concat(c.planned.Policy().Mask, predecessor.planned.Policy().Mask)}
	old, next := masker.Pair(predecessor.planned.Before(), created)
	return encode(old), encode(next)
}
