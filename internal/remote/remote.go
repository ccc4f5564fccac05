// Package remote makes the requests about one object: it reads it again, sends a
// decision as a dry run, and sends it for real. Planning and execution both use it,
// each with a Client of its own.
package remote

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/explain"
	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/plan"
	"github.com/kapply/kapply/internal/text"
)

// Client is a connection with a run's options. It is safe for concurrent use.
type Client struct {
	Kube    *kube.Client
	Options *plan.Options
	Merge   *merge.Planner

	schemas       sync.Map // kube.Resource to func() crdschema.Schema, which reads once
	rights        sync.Map // to func() error, which asks once
	servedLocally sync.Map // schema.GroupVersion to func() bool, which asks once
}

// NewClient makes no request.
func NewClient(connection *kube.Client, options *plan.Options) *Client {
	return &Client{Kube: connection, Options: options, Merge: &merge.Planner{Policy: options.Merge}}
}

// Set returns the store of the run's set, which it must have.
func (c *Client) Set() applyset.Store {
	o := c.Options
	return applyset.Store{Parent: *o.Parent, Kube: c.Kube, Manager: o.Merge.Manager, Version: o.Version, TakeOver: o.Merge.Upsert}
}

// Object is one task's dealings with one object. It is not safe for concurrent use.
type Object struct {
	client *Client
	// Change is the one that it was opened with, and what has been learnt since.
	Change *plan.Change
	// Uncertain says that an answer was lost, so a write may have landed whatever the error says.
	Uncertain bool
}

// Open starts from a change, which it leaves as it is.
func (c *Client) Open(change *plan.Change) *Object { return &Object{client: c, Change: change} }

// Decide decides on the object as last read.
func (o *Object) Decide() *merge.Decision { return o.DecideOn(o.Change.ParseLive()) }

// DecideOn saves parsing the object again where the caller has it.
func (o *Object) DecideOn(live *object.Live) *merge.Decision {
	if o.client.Options.Disown {
		return o.client.Merge.DecideDisowning(o.Change.ID, live)
	}
	if o.client.Options.Operation.Deletes() || !o.Change.InInput() {
		return o.client.Merge.DecideDeletion(o.Change.ID, live)
	}
	return o.client.Merge.Decide(o.Change.Manifest, live)
}

// Record makes a decision the change's.
func (o *Object) Record(d *merge.Decision) {
	o.Change = o.Change.Decided(d)
	if o.Change.Action == plan.Deleted && o.client.Options.Prune {
		o.Change = o.Change.WithAction(plan.Pruned)
	}
}

// Report adds problems to the change.
func (o *Object) Report(problems ...plan.Problem) { o.Change = o.Change.With(problems...) }

// ReportFailure adds what a failed request means for the change.
func (o *Object) ReportFailure(err error) {
	o.Change = explain.Failure(o.Change, err, o.client.Options)
}

// Peek returns the object as it is now, or nil, and leaves the change as it is.
func (o *Object) Peek(ctx context.Context, form kube.Form) (*object.Live, error) {
	data, err := o.client.Kube.Get(ctx, o.Change.Target, form)
	if err != nil {
		return nil, err
	}
	return o.Change.Parse(data)
}

// Reread bases the change on the object as it is now, in its manifest's version.
func (o *Object) Reread(ctx context.Context) error {
	data, err := o.client.Kube.Get(ctx, o.Change.Target, kube.Whole)
	if err != nil {
		return err
	}
	_, err = o.Take(data)
	return err
}

// Take bases the change on a version of the object, which it returns parsed. Both
// are nil for an absent one.
func (o *Object) Take(data []byte) (*object.Live, error) {
	live, err := o.Change.Parse(data)
	if err != nil {
		return nil, err
	}
	o.Change = o.Change.WithLive(data, live)
	o.Keep(data)
	return live, nil
}

// Keep notes what the server showed, if the user wants objects printed.
func (o *Object) Keep(data []byte) {
	if o.client.Options.KeepObjects {
		next := *o.Change
		next.Stored = data
		o.Change = &next
	}
}

// Write sends a decision's writes.
func (o *Object) Write(ctx context.Context, d *merge.Decision) error {
	// A handover cannot be undone, so it never goes ahead of a write that would fail.
	if len(d.Writes) > 1 && !o.Change.Check.IsValidated() {
		if _, err := o.send(ctx, d.DryRun, true); err != nil {
			return err
		}
	}
	var previous []byte
	for _, w := range d.Writes {
		if previous != nil {
			written, err := object.ParseLive(previous)
			if err != nil {
				return err
			}
			w = w.After(written.ResourceVersion)
		}
		answer, err := o.send(ctx, w, false)
		if err != nil {
			return err
		}
		previous = answer
		o.Keep(answer)
	}
	o.reportSurprises(previous, d)
	return o.noteWritten(previous, d)
}

// getsWholeAnswer is false where only metadata is asked for, to save sending a large object back.
func (o *Object) getsWholeAnswer() bool {
	const small = 32 << 10
	return o.client.Options.KeepObjects || o.Change.Size() < small
}

// reportSurprises holds the answer to a write against what its dry run showed.
func (o *Object) reportSurprises(answer []byte, d *merge.Decision) {
	c := o.Change
	if answer == nil || !o.getsWholeAnswer() || !c.Check.IsValidated() || c.Action == plan.Replaced || c.WasReread {
		return
	}
	stored, err := c.Parse(answer)
	if err != nil {
		return
	}
	_, shown := c.BeforeAndAfter()
	if paths := d.Surprises(shown, stored.Content); paths != nil {
		o.Report(plan.NewWarning(plan.CodeSurprise, "what is stored is not what the dry run showed, at "+text.Few(paths, 5),
			"a webhook answers differently each time; look at the object"))
	}
}

// noteWritten keeps from the last answer, if there is one, what a wait needs to know.
func (o *Object) noteWritten(answer []byte, d *merge.Decision) error {
	if answer == nil || !o.Change.Target.HasStatus && kube.IsBuiltIn(o.Change.ID.Group) {
		return nil
	}
	written, err := object.ParseLive(answer)
	if err != nil {
		return err
	}
	next := *o.Change
	next.Seen = plan.Sighting{UID: written.UID, ResourceVersion: written.ResourceVersion, Generation: written.Generation}
	if d.Action == merge.Update {
		next.Seen.UpdatedAt = written.LastWrite()
	}
	o.Change = &next
	return nil
}

// Delete deletes this very version of the object. One that is gone, or going, is no error.
func (o *Object) Delete(ctx context.Context, live *object.Live) error {
	if live.Terminating {
		return nil
	}
	deletion := kube.Deletion{UID: live.UID, ResourceVersion: live.ResourceVersion, KeepDependants: o.Change.KeepsDependants}
	answer, err := o.client.Kube.Delete(ctx, o.Change.Target, deletion)
	o.note(answer)
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (o *Object) send(ctx context.Context, w merge.Write, dryRun bool) ([]byte, error) {
	run := o.client.Options
	options := kube.WriteOptions{Manager: run.Merge.Manager, Validation: run.Validation, DryRun: dryRun}
	if !dryRun && !o.getsWholeAnswer() {
		options.Form = kube.MetadataOnly
	}
	write := o.client.Kube.Apply
	switch w.Method {
	case merge.Post:
		write = o.client.Kube.Create
	case merge.MergePatch:
		write = o.client.Kube.Patch
	}
	answer, err := write(ctx, o.Change.Target, w.Body(), options)
	o.note(answer)
	return answer.Body, err
}

func (o *Object) note(answer kube.Answer) {
	o.Uncertain = o.Uncertain || answer.Uncertain
	o.Change = explain.Warnings(o.Change, answer.Warnings, o.client.Options)
}
