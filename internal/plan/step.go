package plan

// Step is a node of a plan's graph. It starts when all the steps in After have
// succeeded. "After X is ready" is an edge to a step that awaits X, and a stage is
// a barrier, so the graph stays linear in size.
type Step struct {
	Task    Task
	Changes []int // what it works on, as indexes of Plan.Changes
	After   []int // indexes of Plan.Steps
}

// Task is what a step does.
type Task string

// The tasks that work on one change.
const (
	// Recheck sends the dry run of a change whose prerequisites have been written. If
	// that meets a further obstacle, what is left of the run is ordered anew.
	Recheck Task = "recheck"
	// LastCheck is Recheck for changes that wait for each other, so that any obstacle is final.
	LastCheck    Task = "last-check"
	Write        Task = "write"
	DeleteObject Task = "delete"
)

// The tasks that work on several changes, or none.
const (
	Barrier          Task = "barrier"
	AwaitEstablished Task = "await-established"
	AwaitReady       Task = "await-ready"
	AwaitGone        Task = "await-gone"
	GuardAgain       Task = "guard-again" // minutes may have passed since the plan looked for data
	SpareUsed        Task = "spare-used"  // what Pods still use is not pruned
	OpenSet          Task = "open-set"
	CloseSet         Task = "close-set"
)
