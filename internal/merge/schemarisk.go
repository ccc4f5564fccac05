package merge

import (
	"fmt"
	"slices"

	"github.com/kapply/kapply/internal/crdschema"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// SchemaRisk is a part of a CRD update that harms stored resources, if any of them
// uses what it takes away.
type SchemaRisk struct {
	From, To crdschema.Version
	Unserved bool // every resource is affected
	Summary  string
}

// SchemaRisks compares two versions of a CRD.
func SchemaRisks(before, after object.Map, storedVersions []string) []SchemaRisk {
	var risks []SchemaRisk
	versions := crdschema.Versions(after)
	converts := object.Get[string](after, "spec", "conversion", "strategy") == "Webhook"
	for _, from := range crdschema.Versions(before) {
		if from.Served && !crdschema.Find(versions, from.Name).Served && (from.Storage || slices.Contains(storedVersions, from.Name)) {
			risks = append(risks, SchemaRisk{From: from, Unserved: true, Summary: "it stops serving " + from.Name})
		}
		for _, to := range versions {
			// With no conversion, a new storage version prunes by its own schema.
			if to.Name == from.Name && (to.Served || to.Storage) || from.Storage && to.Storage && !converts {
				if paths := narrowedPaths(from, to); paths != nil {
					risks = append(risks, SchemaRisk{From: from, To: to, Summary: fmt.Sprintf("%s removes or retypes %s", to.Name, text.Few(paths, 3))})
				}
			}
		}
	}
	return risks
}

func narrowedPaths(from, to crdschema.Version) (paths []string) {
	for _, change := range crdschema.Compare(from.Schema, to.Schema) {
		if change.LosesData() {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// Losses returns what the risk means for one resource.
func (r SchemaRisk) Losses(resource object.Map) []crdschema.Loss {
	if r.Unserved {
		return []crdschema.Loss{{}}
	}
	return crdschema.Losses(resource, r.From.Schema, r.To.Schema)
}
