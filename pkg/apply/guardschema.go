package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kapply/kapply/internal/crdschema"
	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// guardSchema refuses a CRD update that harms what is stored. The server accepts
// these silently, and the next write of a resource then erases the field for good.
func (r *run) guardSchema(ctx context.Context, c *Change) {
	before := c.before()
	d := definitionIn(c.liveJSON())
	for _, risk := range plan.SchemaRisks(before, c.afterFrom(before), d.Status.StoredVersions) {
		served := d.resources()
		if len(served) == 0 {
			r.refuseLoss(c, risk.Summary+", and its resources could not be checked: it serves no version", "serve a version first")
			continue
		}
		resource, _ := d.resource(risk.From.Name)
		r.weigh(ctx, c, risk, cmp.Or(resource, served[0]))
	}
}

// weigh holds a risk against the stored resources.
func (r *run) weigh(ctx context.Context, c *Change, risk plan.SchemaRisk, resource kube.Resource) {
	var losses []crdschema.Loss
	victims := map[crdschema.Loss][]object.ID{}
	var broken error
	_, err := r.kube.List(ctx, kube.Query{Resource: resource}, func(item kube.Item) bool {
		var content object.Map
		content, broken = object.Decode(item.JSON)
		for _, loss := range risk.Losses(content) {
			if victims[loss] == nil {
				losses = append(losses, loss)
			}
			victims[loss] = append(victims[loss], object.ID{Namespace: item.Namespace, Name: item.Name})
		}
		return broken == nil
	})
	if err = cmp.Or(err, broken); err != nil {
		r.refuseUnchecked(c, risk.Summary+", and its resources", err)
		return
	}
	if losses == nil {
		c.report(Problem{Severity: Warning, Code: codeDataLoss, Message: risk.Summary + "; no stored resource is affected"})
	}
	slices.SortStableFunc(losses, func(a, b crdschema.Loss) int { return cmp.Compare(a.Path, b.Path) })
	for _, loss := range losses {
		who := fmt.Sprintf("%s: %s", text.Count(len(victims[loss]), "resource"), fewOf(victims[loss], true))
		switch {
		case risk.Unserved:
			r.refuseLoss(c, fmt.Sprintf("%s, which holds %s", risk.Summary, who), "migrate them to the new storage version and take this one out of status.storedVersions first")
		case loss.Mistyped:
			r.refuseLoss(c, fmt.Sprintf("%s would give %s a type that it does not have in %s", risk.To.Name, loss.Path, who), "change those resources first")
		default:
			r.refuseLoss(c, fmt.Sprintf("%s would erase %s from %s", risk.To.Name, loss.Path, who), "change those resources first")
		}
	}
}
