// Package wait pauses in a way that a context can cut short.
package wait

import (
	"context"
	"time"
)

// For returns nil after the pause, or ctx's error as soon as ctx ends.
func For(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
