package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kapply/kapply/internal/text"
)

// warnOfOtherTools names what may still write or delete an object that kapply takes.
func (j *job) warnOfOtherTools() {
	if !j.policy.Adopt && !j.policy.Upsert {
		return
	}
	live := j.live
	if release := live.Annotation("meta.helm.sh/release-name"); release != "" {
		namespace := cmp.Or(live.Annotation("meta.helm.sh/release-namespace"), j.manifest.ID.Namespace)
		j.warn(OtherTool, nil, fmt.Sprintf("it is part of the Helm release %q: `helm uninstall` would still delete it", release),
			fmt.Sprintf("once all of the release is kapply's, retire it by deleting only Helm's records: kubectl delete secret -n %s -l %s",
				text.Shell(namespace), text.Shell("owner=helm,name="+release)))
	}
	for _, owner := range live.Owners() {
		if owner.Controller {
			j.warn(OtherTool, nil, fmt.Sprintf("it is controlled by %s %q, which may overwrite or delete it", owner.Kind, owner.Name),
				"apply the owner instead, if you can")
		}
	}
	if live.Annotation("argocd.argoproj.io/tracking-id") != "" || live.Label("argocd.argoproj.io/instance") != "" ||
		slices.Contains(managersOf(live), "argocd-controller") {
		j.warn(OtherTool, nil, "Argo CD tracks it, and may revert or prune it", "take it out of its Application with pruning off")
	}
	if live.Label("kustomize.toolkit.fluxcd.io/name") != "" || live.Label("helm.toolkit.fluxcd.io/name") != "" {
		j.warn(OtherTool, nil, "Flux tracks it, and may revert or prune it", "take it out of its Kustomization or HelmRelease with pruning off")
	}
}
