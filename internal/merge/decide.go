// Package merge decides what to do with one object, given its manifest and its
// live state. It makes no request, and the same input gives the same decision.
//
// Both modes share one three-way merge, which is why their refusals and results
// agree. The mode only picks how the merged object is sent.
package merge

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/gotype"
	"github.com/kapply/kapply/internal/object"
)

// Policy is what the user asked for.
type Policy struct {
	Adopt          bool
	Upsert         bool
	ForceConflicts bool
	Replace        bool        // an object may be deleted and created anew
	Mode           object.Mode // "" chooses for each object
	Manager        string
	Set            string // the ID of the ApplySet, if any
	Ignore         []fieldpath.Rule
	Unignore       []fieldpath.Rule
	Lenient        bool // the server is told to drop unknown fields
}

// Planner decides under one policy. It is safe for concurrent use.
type Planner struct {
	Policy
	types gotype.Catalog
}

// Action is what a decision does.
type Action int

// The actions.
const (
	Undecided Action = iota // a finding says why
	Unchanged
	Create
	Update
	Adopt
	Missing
	Replace
	Delete
)

// Decision is the plan for one object.
type Decision struct {
	Action     Action
	Mode       object.Mode
	ModeReason string // set when the object goes server-side now
	Findings   []Finding
	Takeover   bool // the object exists and is not yet ours

	Before, After object.Map // without marks; nil for an absent object
	Settled       bool       // After is the server's answer
	Writes        []Write    // in order
	DryRun        Write      // one request whose answer predicts the writes

	Ignored []string // ignored fields whose live value is not the manifest's
	Kept    []string // on adoption, the live fields that the manifest lacks
	Matched []string // the policy's rules that matched something

	// Fingerprint is equal for two decisions that make the same change to the same
	// object, whatever else has moved in it.
	Fingerprint [sha256.Size]byte

	needsMarks bool // it is written even if no value changes
	holders    *holders
}

// job is the making of one decision.
type job struct {
	Decision
	policy   Policy
	manifest Manifest
	typ      *gotype.Type
	live     *object.Live  // nil if absent
	state    *object.State // nil unless the marks on live name it

	want     object.Map       // the manifest, normalised
	record   object.Map       // want less nulls and ignored paths
	recorded string           // record, as last-applied would hold it
	rules    []fieldpath.Rule // every rule in force
	next     object.State     // the state to write
	hazards  hazards
}

// Decide plans one object. live is nil if the object does not exist, and comes
// without its status where that is a subresource.
func (p *Planner) Decide(m Manifest, live *object.Live) *Decision {
	j, ok := p.start(m, live)
	switch {
	case !ok:
	case live == nil && p.Adopt:
		j.Action = Missing
	case live == nil:
		j.create(j.want)
	case live.Terminating: // an earlier run got as far as deleting it
		j.replace()
	case p.Adopt && !j.Takeover:
		j.editRules()
	default:
		j.update()
	}
	return &j.Decision
}

func (p *Planner) start(m Manifest, live *object.Live) (*job, bool) {
	j := &job{policy: p.Policy, manifest: m, live: live, typ: p.types.For(schema.FromAPIVersionAndKind(m.APIVersion, m.ID.Kind))}
	if !j.readManifest() || !j.checkOwnership() {
		return j, false
	}
	if live != nil {
		j.Before = live.Content
	}
	j.holders = &holders{live: live, managers: []string{p.Manager, j.recordedManager()}, takeover: j.Takeover}
	return j, j.gatherRules()
}

func (j *job) create(want object.Map) {
	j.Action, j.After = Create, object.WithoutNulls(want)
	j.chooseMode()
	j.Writes = []Write{j.createWrite()}
	j.DryRun = j.Writes[0]
}

func (j *job) update() {
	m := j.merge()
	j.chooseMode()
	if j.policy.Adopt {
		j.noteKept(m)
	}
	j.needsMarks = j.Takeover || j.marksAreStale()
	if j.Action = Update; len(m.edits) == 0 && !j.needsMarks {
		j.Action = Unchanged
		return
	}
	j.fingerprint(m.edits)
	switch {
	case j.policy.Adopt && (len(m.edits) == 0 || !j.policy.Upsert):
		j.adoptInPlace(m)
	case j.Mode == object.ClientSide:
		j.updateClientSide(m)
	default:
		j.updateServerSide(m)
	}
	if j.policy.Adopt {
		j.Action = Adopt
	}
	j.checkConflicts(m)
	if err := j.holders.err; err != nil {
		j.fail(Invalid, nil, "its managedFields cannot be read: "+err.Error(), "")
	}
}

func (j *job) fingerprint(edits []edit) {
	hash := sha256.New()
	add := func(parts ...any) { hash.Write(object.Encode(parts)) }
	add(j.live.UID, j.live.Marks, j.Mode)
	for _, e := range edits {
		for _, change := range e.changes() {
			add(change.Path.String(), change.Old, change.New)
		}
	}
	hash.Sum(j.Fingerprint[:0])
}

// Settle replaces the prediction with the server's answer to the dry run. The
// server knows defaults and webhooks, so a suspected change may be none.
func (d *Decision) Settle(answer *object.Live) {
	d.After, d.Settled = answer.Content, true
	d.Findings = slices.DeleteFunc(d.Findings, func(f Finding) bool {
		if f.Code != Conflict && f.Code != Mismatch {
			return f.Code == UnknownField
		}
		before, _ := f.Path.Find(d.Before)
		after, _ := f.Path.Find(d.After)
		return object.Equal(before, after)
	})
	d.Findings = append(d.Findings, d.holders.conflictsInOtherVersions(answer)...)
	if d.Action == Update && !d.needsMarks && object.Equal(d.Before, d.After) {
		d.Action, d.Writes = Unchanged, nil
	}
}

func digestOf(recorded string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(recorded)))
}
