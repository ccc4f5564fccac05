package apply

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
)

// set is the run's ApplySet. Its parent records where members may be. The record
// grows before the first write and shrinks after the last deletion, so whenever a
// run dies, the next can find every member.
type set struct {
	applyset.Parent
	target   kube.Target
	live     *object.Live   // the parent as last seen; nil if absent
	searched applyset.Scope // where the plan looked for members
	spared   []object.ID    // members that are not in the input and stay
}

func newSet(parent applyset.Parent) *set {
	resource := kube.Core(strings.ToLower(parent.Kind)+"s", parent.Kind)
	return &set{Parent: parent, target: kube.Target{Resource: resource, Namespace: parent.Namespace, Name: parent.Name}}
}

func (s *set) hasData() bool {
	return s.live.Content["data"] != nil || s.live.Content["binaryData"] != nil
}

func (s *set) doing(verb string) string {
	return verb + " the set's parent, " + s.String() + " in " + s.Namespace
}

// checkParent reads the parent, and checks that this run may write it.
func (r *run) checkParent(ctx context.Context) {
	s := r.set
	if s == nil {
		return
	}
	if c := r.input[s.ID]; c != nil {
		c.fail(codeInvalid, "it has the name of the set's parent", "give the set another name")
		return
	}
	if err := r.readParent(ctx); err != nil {
		r.reportError(s.doing("reading"), err)
		return
	}
	if s.live == nil && r.options.Operation == DeleteSet {
		r.report(Problem{Severity: Warning, Code: codeUnmatched, Message: "there is no such set: " + s.String() + " in " + s.Namespace + " does not exist"})
	}
	if reason := r.parentRefusal(); reason != "" {
		p := Problem{Severity: Refusal, Code: string(plan.Foreign), Message: s.doing("using") + ": " + reason, Hint: "give the set another name"}
		if !r.options.deletes() {
			p.Hint, p.Flags = p.Hint+", or take this parent over with --upsert", []string{"--upsert"}
		}
		r.report(p)
	}
	if err := r.dryRunParent(ctx); err != nil && (!r.options.Preview || kube.MissingRight(err) == "") {
		r.reportError(s.doing("writing"), err)
	}
}

// parentRefusal says why the run may not use the parent as last seen, or returns "".
func (r *run) parentRefusal() string {
	if r.set.live == nil || r.options.Upsert {
		return ""
	}
	return r.set.Foreign(r.set.live)
}

func (r *run) dryRunParent(ctx context.Context) error {
	switch {
	case r.options.SkipPreflight, r.options.Operation == Delete, r.parentsNewNamespace() != nil:
		return nil
	case r.options.Operation == DeleteSet:
		return r.removeParent(ctx, true)
	}
	return r.writeParent(ctx, func(scope applyset.Scope) applyset.Scope {
		if r.options.Prune { // the record that it will end with
			scope = applyset.ScopeOf()
		}
		return r.withInput(scope)
	}, true)
}

func (r *run) readParent(ctx context.Context) error {
	data, err := r.kube.Get(ctx, r.set.target, kube.Whole)
	if r.set.live = nil; data != nil {
		r.set.live, err = object.ParseLive(data)
	}
	return err
}

func (r *run) parentsNewNamespace() *Change {
	if c := r.input[object.NamespaceID(r.set.Namespace)]; c != nil && c.Action == Created {
		return c
	}
	return nil
}

func (r *run) withInput(scope applyset.Scope) applyset.Scope {
	var ids []object.ID
	for id, c := range r.input {
		if c.Action != Missing {
			ids = append(ids, id)
		}
	}
	return scope.Union(applyset.ScopeOf(ids...))
}

// growParent comes before every write but that of its own Namespace.
func (r *run) growParent(ctx context.Context) {
	if r.set == nil || r.options.deletes() {
		return
	}
	if namespace := r.parentsNewNamespace(); namespace != nil {
		if r.writeStage(ctx, []*Change{namespace}); namespace.Outcome != Done {
			return
		}
	}
	if err := r.writeParent(ctx, r.withInput, false); err != nil {
		r.reportError(r.set.doing("writing"), err)
	}
}

// shrinkParent forgets where the plan looked and no member is left. What another
// run has recorded since stays.
func (r *run) shrinkParent(ctx context.Context) {
	s := r.set
	var err error
	switch whole := r.options.Operation == DeleteSet; {
	case whole && s.spared == nil:
		err = r.removeParent(ctx, false)
	case whole && s.live != nil, r.options.Prune:
		empty := s.searched.Minus(r.withInput(applyset.ScopeOf(s.spared...)))
		err = r.writeParent(ctx, func(scope applyset.Scope) applyset.Scope { return scope.Minus(empty) }, false)
	}
	if err != nil {
		r.reportError(s.doing("writing"), err)
	}
}

func (r *run) writeParent(ctx context.Context, update func(applyset.Scope) applyset.Scope, dryRun bool) error {
	s := r.set
	options := kube.WriteOptions{Manager: r.options.FieldManager, Validation: string(ValidationStrict), DryRun: dryRun}
	for replans := 0; ; replans++ {
		body, write := s.Body(s.live, update(s.Recorded(s.live)), Version()), r.kube.Patch
		if body == nil {
			return nil
		}
		if s.live == nil {
			write = r.kube.Create
		}
		answer, err := write(ctx, s.target, object.Encode(body), options)
		if err == nil && !dryRun {
			s.live, err = object.ParseLive(answer.Body)
		}
		if !kube.HasMoved(err, s.target) || replans == maxReplans {
			return err
		}
		if err := r.readParent(ctx); err != nil {
			return err
		}
		if reason := r.parentRefusal(); reason != "" {
			return errors.New(reason)
		}
	}
}

// removeParent deletes the parent of an empty set. One that has data was somebody's
// before --upsert made it a parent, and only loses the set's marks.
func (r *run) removeParent(ctx context.Context, dryRun bool) (err error) {
	s := r.set
	switch {
	case s.live == nil:
	case s.hasData():
		options := kube.WriteOptions{Manager: r.options.FieldManager, Validation: string(ValidationStrict), DryRun: dryRun}
		_, err = r.kube.Patch(ctx, s.target, object.Encode(applyset.Release(s.live)), options)
	default:
		_, err = r.kube.Delete(ctx, s.target, s.live.UID, s.live.ResourceVersion, dryRun)
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
