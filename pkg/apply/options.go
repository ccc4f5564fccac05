package apply

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kapply/kapply/internal/applyset"
	"github.com/kapply/kapply/internal/fieldpath"
	plan "github.com/kapply/kapply/internal/merge"
	"github.com/kapply/kapply/internal/object"
)

// Operation is what a run does with the objects that it is given.
type Operation int

// The operations.
const (
	Apply     Operation = iota
	Adopt               // make existing objects kapply's, and change no value
	Delete              // delete the objects
	DeleteSet           // delete every member of Options.Set, and its parent; it takes no objects
)

// Mode is how an object is applied.
type Mode string

// The modes.
const (
	Auto       Mode = ""
	ClientSide Mode = "client"
	ServerSide Mode = "server"
)

// Validation is what the server does with a field that it does not know.
type Validation string

// The levels, as in kubectl.
const (
	ValidationStrict Validation = "Strict"
	ValidationWarn   Validation = "Warn"
	ValidationIgnore Validation = "Ignore"
)

// The values that [Options] has where it is left zero.
const (
	DefaultFieldManager = "kapply"
	DefaultConcurrency  = 32
	DefaultTimeout      = 5 * time.Minute
)

// Options shapes a run. The zero value is `kapply apply` with no flag.
type Options struct {
	Operation Operation

	Namespace        string // for objects that name none; "default" if empty
	EnforceNamespace bool   // an object in another namespace is an error
	Selector         string // a label selector that limits the run

	Mode         Mode
	FieldManager string
	Validation   Validation // strict if empty

	Upsert         bool     // take objects that are not kapply's, and force conflicts
	ForceConflicts bool     // overwrite fields that another manager changed
	Ignore         []string // paths that keep their live value; Adopt records them
	Unignore       []string // recorded paths that Adopt takes back

	// Set names an ApplySet by its parent, "NAME" for a Secret or "configmap/NAME",
	// which lives in SetNamespace.
	Set, SetNamespace string
	Prune             bool // delete the set's members that are not among the objects
	AllowEmpty        bool // having no objects is no error
	AllowDataLoss     bool // lift the guard on CRDs, Namespaces and volumes
	Force             bool // replace an object whose only fault is an immutable field

	// SkipPreflight sends no dry runs while planning.
	SkipPreflight bool
	// Preview makes a plan only to show it, for which reading rights are enough.
	Preview          bool
	WarningsAsErrors bool // of the server's warnings
	KeepObjects      bool // for [Change.Object]

	Concurrency int           // requests at once
	Wait        bool          // until every object is ready, and what is deleted is gone
	Timeout     time.Duration // of each wait

	// OnProgress, if set, is called often and never concurrently.
	OnProgress func(Progress)
	// OnDone, if set, is called by Execute for each change, in the plan's order, once
	// its outcome is final.
	OnDone func(*Change)
}

// Validate finds the mistakes that need no cluster to be seen. [Client.Plan]
// calls it too.
func (o Options) Validate() error {
	_, _, err := o.parse()
	return err
}

func (o Options) deletes() bool { return o.Operation == Delete || o.Operation == DeleteSet }

func (o Options) withDefaults() Options {
	o.Namespace = cmp.Or(o.Namespace, "default")
	o.FieldManager = cmp.Or(o.FieldManager, DefaultFieldManager)
	o.Validation = cmp.Or(o.Validation, ValidationStrict)
	o.Concurrency = cmp.Or(o.Concurrency, DefaultConcurrency)
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	return o
}

func (o Options) parse() (plan.Policy, labels.Selector, error) {
	var errs []error
	check := func(ok bool, format string, args ...any) {
		if !ok {
			errs = append(errs, fmt.Errorf(format, args...))
		}
	}
	rules := func(paths []string) (parsed []fieldpath.Rule) {
		for _, path := range paths {
			rule, err := fieldpath.Parse(path)
			check(err == nil, "malformed field path: %w", err)
			parsed = append(parsed, rule)
		}
		return parsed
	}
	selector, err := labels.Parse(o.Selector)
	check(err == nil, "malformed label selector: %w", err)
	check(o.Mode == Auto || o.Mode == ClientSide || o.Mode == ServerSide, "unknown mode %q", o.Mode)
	check(o.Concurrency >= 0, "the concurrency must be positive")
	check(o.Timeout >= 0, "the timeout must be positive")
	check(o.Unignore == nil || o.Operation == Adopt, "only adopt takes recorded paths back")
	check(o.Set != "" || !o.Prune && o.Operation != DeleteSet, "pruning needs a set")
	check(o.Operation == Apply || !o.Prune && !o.Force, "only apply prunes and replaces")
	if o.Set != "" {
		_, err := applyset.Parse(o.Set, o.SetNamespace)
		check(err == nil, "%w", err)
	}
	policy := plan.Policy{
		Adopt: o.Operation == Adopt, Upsert: o.Upsert, ForceConflicts: o.ForceConflicts, Replace: o.Force,
		Mode: object.Mode(o.Mode), Manager: o.FieldManager, Lenient: o.Validation == ValidationWarn || o.Validation == ValidationIgnore,
		Ignore: rules(o.Ignore), Unignore: rules(o.Unignore),
	}
	return policy, selector, errors.Join(errs...)
}
