package apply

import (
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"github.com/kapply/kapply/internal/kube"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/pkg/split"
)

// Action is what a plan does to an object, in the word that kapply prints.
type Action string

// The actions.
const (
	Undecided  Action = "undecided" // a problem says why
	Unchanged  Action = "unchanged"
	Created    Action = "created"
	Configured Action = "configured"
	Replaced   Action = "replaced"
	Adopted    Action = "adopted"
	Missing    Action = "missing"
	Pruned     Action = "pruned"
	Deleted    Action = "deleted"
)

// Writes reports whether the action changes the cluster.
func (a Action) Writes() bool { return a != Undecided && a != Unchanged && a != Missing }

// Outcome is what became of a change.
type Outcome string

// The outcomes.
const (
	NotAttempted Outcome = "not-attempted"
	Done         Outcome = "done"
	Failed       Outcome = "failed"
	Uncertain    Outcome = "uncertain" // it was sent, and the cluster could not tell what came of it
)

// Change is the plan for one object.
type Change struct {
	Ref      Ref
	Position split.Position // zero for an object that is not in the input
	Action   Action
	Outcome  Outcome
	Problems []Problem

	Mode       Mode
	ModeReason string // why it goes server-side, if it does so in this run
	// NotValidated says why the server has not checked the write. It is empty if the
	// server has, or if there is no write.
	NotValidated string

	Ignored []string // ignored fields whose live value is not the manifest's
	Kept    []string // on adoption, the live fields that the manifest lacks

	source   split.Object
	manifest plan.Manifest
	target   kube.Target
	// readAs is the version that exists before this run, if the manifest's does not.
	// It is zero when the kind itself is new.
	readAs   kube.Resource
	unserved bool
	stale    bool // reading it met no such resource

	// A plan keeps bytes and decides again when it needs a request's body. Holding
	// the bodies, or decoded objects, would cost many times the input's size.
	live        retained // as planned on; none if absent or unchanged
	delta       retained // the merge patch from base() to the result
	stored      []byte   // with Options.KeepObjects
	fingerprint [sha256.Size]byte

	owners    []object.Owner // of the live object
	findings  []Problem      // those of Problems that came from the last decision
	waitsFor  []*Change      // it is validated once these are written
	writtenAt time.Time      // when its stage ended
	late      bool           // it waits for a webhook to come up
}

func (c *Change) id() object.ID { return c.manifest.ID }

// size is what the change weighs while it is in flight.
func (c *Change) size() int { return max(len(c.manifest.JSON), c.live.size) }

func (c *Change) blocked() bool { return errOf(c.Problems) != nil }

// BeforeAndAfter returns the object's JSON as it is and as the plan leaves it:
// without marks and server-set metadata, and with the values of a Secret masked.
// An absent object is nil, and both are nil if the action writes nothing.
func (c *Change) BeforeAndAfter() (before, after []byte) {
	if !c.Action.Writes() {
		return nil, nil
	}
	old := c.before()
	old, next := object.Mask(old, c.afterFrom(old))
	if old != nil {
		before = object.Encode(old)
	}
	if next != nil {
		after = object.Encode(next)
	}
	return before, after
}

// Object returns the whole object as the server last showed it, with the values
// of a Secret masked; or if it has not, as planned. It needs Options.KeepObjects.
func (c *Change) Object() []byte {
	content, err := object.Decode(c.stored)
	if err != nil || c.NotValidated != "" && c.Outcome != Done && !c.isDeletion() {
		content = c.after()
	}
	if content == nil {
		return nil
	}
	content, _ = object.Mask(content, nil)
	return object.Encode(content)
}

// parseLive returns nil for an absent object. Bytes that a change keeps have been
// parsed before, so there is no error to handle.
func (c *Change) parseLive() *object.Live {
	live, _ := c.parse(c.liveJSON())
	return live
}

func (c *Change) parse(data []byte) (*object.Live, error) {
	if data == nil {
		return nil, nil
	}
	live, err := object.ParseLive(data)
	if err != nil {
		return nil, err
	}
	live.Content["apiVersion"], live.Content["kind"] = c.manifest.APIVersion, c.Ref.Kind
	if c.manifest.StatusIsSubresource {
		delete(live.Content, "status")
	}
	return live, nil
}

func (c *Change) before() object.Map {
	if live := c.parseLive(); live != nil {
		return live.Content
	}
	return nil
}

func (c *Change) after() object.Map { return c.afterFrom(c.before()) }

func (c *Change) afterFrom(before object.Map) object.Map {
	if !c.Action.Writes() || c.isDeletion() {
		return nil
	}
	delta, _ := object.Decode(c.delta.json(c.manifest.JSON)) // nil where there is none
	return object.Patched(c.base(before), delta)
}

// base is what delta applies to: the live object, or else the manifest.
func (c *Change) base(before object.Map) object.Map {
	if before != nil {
		return before
	}
	content, _ := c.manifest.Content() // it was decoded when it was decided
	return object.WithoutNulls(content)
}

// report adds a problem, unless the change has it already.
func (c *Change) report(p Problem) {
	p.Object = c.Ref
	if p.Position == (split.Position{}) {
		p.Position = c.Position
	}
	if !slices.ContainsFunc(c.Problems, p.sameAs) {
		c.Problems = append(c.Problems, p)
	}
}

func (p Problem) sameAs(other Problem) bool {
	return p.Severity == other.Severity && p.Field == other.Field && p.Message == other.Message
}

func (c *Change) fail(code, message, hint string) {
	c.report(Problem{Severity: Error, Code: code, Message: message, Hint: hint})
}

func (c *Change) failed() bool { return errors.Is(errOf(c.Problems), ErrFailed) }
