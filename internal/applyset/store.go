package applyset

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kapply/kapply/internal/kube"
	"github.com/kapply/kapply/internal/object"
)

// Store reads and writes one set's parent. It keeps nothing: each write is given the
// parent as its caller last saw it, which is nil if it was absent.
type Store struct {
	Parent
	Kube     *kube.Client
	Manager  string
	Version  string // of kapply
	TakeOver bool   // an object that is not this set's parent may be made one
	DryRun   bool
}

// Doing names a request for a message: "writing the set's parent, secret/shop in prod".
func (p Parent) Doing(verb string) string {
	return verb + " the set's parent, " + p.Describe()
}

// ParentResources returns the kinds that a parent can be of.
func ParentResources() []kube.Resource {
	return []kube.Resource{kube.Core("secrets", object.Secret), kube.Core("configmaps", object.ConfigMap)}
}

func (p Parent) target() kube.Target {
	return kube.Target{Resource: kube.Core(strings.ToLower(p.Kind)+"s", p.Kind), Namespace: p.Namespace, Name: p.Name}
}

// HasData reports whether a parent holds more than the set's record. Such a one was
// somebody's before it was taken over.
func HasData(parent *object.Live) bool {
	return parent.Content["data"] != nil || parent.Content["binaryData"] != nil
}

// Read returns the parent, or nil if it does not exist.
func (s Store) Read(ctx context.Context) (*object.Live, error) {
	data, err := s.Kube.Get(ctx, s.target(), kube.Whole)
	if data == nil {
		return nil, err
	}
	return object.ParseLive(data)
}

// Refusal says why the parent may not be used, or returns "".
func (s Store) Refusal(parent *object.Live) string {
	if parent == nil || s.TakeOver {
		return ""
	}
	return s.Foreign(parent)
}

// Update changes the record, and returns the parent as it then is. What
// another run has recorded in the meantime goes through update too.
func (s Store) Update(ctx context.Context, parent *object.Live, update func(Record) Record) (*object.Live, error) {
	return s.change(ctx, parent, func(_ *object.Live, r Record) (*Record, error) { return new(update(r)), nil })
}

// change writes the record that decide returns, unless that is nil.
func (s Store) change(ctx context.Context, parent *object.Live, decide func(*object.Live, Record) (*Record, error)) (*object.Live, error) {
	err := kube.RetryOnChange(s.target(), func(changed bool) error {
		if changed {
			fresh, err := s.reread(ctx)
			if err != nil {
				return err
			}
			parent = fresh
		}
		record, err := s.RecordOn(parent)
		if err != nil {
			return err
		}
		next, err := decide(parent, record)
		if next == nil {
			return err
		}
		body := s.body(parent, *next, s.Version)
		if body == nil {
			return nil
		}
		write := s.Kube.Patch
		if parent == nil {
			write = s.Kube.Create
		}
		answer, err := write(ctx, s.target(), object.Encode(body), s.writeOptions())
		if err != nil {
			return err
		}
		parent, err = object.ParseLive(answer.Body)
		return err
	})
	return parent, err
}

func (s Store) reread(ctx context.Context) (*object.Live, error) {
	parent, err := s.Read(ctx)
	if reason := s.Refusal(parent); reason != "" {
		return nil, errors.New(reason)
	}
	return parent, err
}

// Remove deletes the parent of an empty set. One that has data only loses the set's marks.
func (s Store) Remove(ctx context.Context, parent *object.Live) (err error) {
	switch {
	case parent == nil:
	case HasData(parent):
		_, err = s.Kube.Patch(ctx, s.target(), object.Encode(Release(parent)), s.writeOptions())
	case s.DryRun:
		err = s.Kube.CheckRight(ctx, "delete", s.target())
	default:
		_, err = s.Kube.Delete(ctx, s.target(), kube.Deletion{UID: parent.UID, ResourceVersion: parent.ResourceVersion})
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (s Store) writeOptions() kube.WriteOptions {
	return kube.WriteOptions{Manager: s.Manager, Validation: metav1.FieldValidationStrict, DryRun: s.DryRun}
}
