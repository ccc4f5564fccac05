package apply

import "runtime/debug"

const modulePath = "github.com/kapply/kapply"

// Version returns the version of this module in the running program, as the Go
// toolchain recorded it, or "v0.0.0-dev" if it has not.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "v0.0.0-dev"
}
