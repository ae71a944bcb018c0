//go:build !windows

package terminal

import "os"

// EnableEscapes readies a terminal for colours and cursor movement, and reports whether it takes them.
func EnableEscapes(*os.File) bool { return os.Getenv("TERM") != "dumb" }
