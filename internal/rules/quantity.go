package rules

import "time"

// Duration is a length of time, written like 90s or 30d.
type Duration time.Duration

// Size is a number of bytes, written like 1MiB.
type Size int64
