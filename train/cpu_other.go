//go:build !unix && !windows

package train

import "time"

func processCPUTime() time.Duration { return 0 }
