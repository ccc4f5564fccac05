// Package apply brings a cluster in line with manifests of any size. It is what the
// kapply command runs.
//
// # Plan, then execute
//
// A run has two halves. [Client.Plan] reads the live objects, decides what to do with
// each, and sends every write as a dry run. It changes nothing. [Client.Execute] then
// makes exactly those changes: each write carries the version that it was planned on,
// and an object that has since changed in a way that matters fails instead of being
// overwritten. Between the two, a program can show the plan, with
// [Change.BeforeAndAfter] and package diff, or ask for approval.
//
// The objects come from package split, which knows the line of each field, or from
// JSON of the caller's own. [Options] says what to do with them: apply, adopt or delete,
// in a set or not, with or without a wait. Its zero value is a plain `kapply apply`.
//
// # Problems are data
//
// Plan returns an error only if there is no plan at all, as when the cluster cannot be
// reached. What is wrong with an object is a [Problem] on its [Change], so that one run
// reports everything. A warning stops nothing. A refusal comes from a guard that an
// option lifts: the object is someone else's, another manager has changed the field, or
// data would be lost. An error has to be mended. [Plan.Err] sums them up, and Execute
// writes nothing unless that is nil.
//
// No problem and no content that this package returns holds a value of a Secret.
//
// # Results
//
// Execute records each change's [Outcome], and any further problems, in the plan that
// it was given. After a failure or an interrupt, planning and executing the same input
// again finishes the work.
//
// # Sets
//
// With Options.Set, Execute writes under the set's lock and records a revision. If another
// run has written to the set since Plan, it plans again: see Options.OnReplan. The operation
// [Rollback] goes back to a revision, and [Client.Sets], [Client.History] and [Client.Status]
// tell what is deployed.
package apply
