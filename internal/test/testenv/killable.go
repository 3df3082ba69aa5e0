//go:build extended

package testenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"reckon/internal/dev/devstack"
)

// startKillable starts a private server that needs no clean stop, and waits until it listens on the port.
func startKillable(t testing.TB, name, dir string, port int, env []string, program string, args ...string) {
	t.Helper()
	startPrivate(t, &devstack.Server{
		Name: name, Dir: dir,
		Command: func(context.Context) (*exec.Cmd, error) {
			cmd := exec.Command(program, args...)
			cmd.Env = append(os.Environ(), env...)
			return cmd, nil
		},
		Ready:      func(ctx context.Context) error { return devstack.Listening(ctx, fmt.Sprintf("127.0.0.1:%d", port)) },
		StopSignal: syscall.SIGKILL, CrashSignal: syscall.SIGKILL,
	})
}
