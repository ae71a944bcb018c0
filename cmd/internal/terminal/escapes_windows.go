package terminal

import (
	"os"

	"golang.org/x/sys/windows"
)

// EnableEscapes readies a terminal for colours and cursor movement, and reports whether it takes them.
func EnableEscapes(terminal *os.File) bool {
	var mode uint32
	console := windows.Handle(terminal.Fd())
	return os.Getenv("TERM") != "dumb" && windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
