// Package version names this build.
package version

import "runtime/debug"

// String is the tag or pseudo-version that the go command stamped from git.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
