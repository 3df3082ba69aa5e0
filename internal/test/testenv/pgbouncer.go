//go:build extended

package testenv

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"reckon/internal/dev/devstack"
)

// PgBouncer puts a pooler in transaction mode before a database from this
// package, and returns the URL through it. Settings are lines of pgbouncer.ini.
func PgBouncer(t testing.TB, databaseURL string, settings ...string) string {
	t.Helper()
	path, err := exec.LookPath("pgbouncer")
	if err != nil {
		path, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	check(t, err)
	target, err := url.Parse(databaseURL)
	check(t, err)
	dir, port, err := place(devstack.Program{}, t.Cleanup)
	check(t, err)

	ini := filepath.Join(dir, "pgbouncer.ini")
	lines := append([]string{
		"[databases]",
		fmt.Sprintf("* = host=%s port=%s user=%s", target.Hostname(), target.Port(), target.User.Username()),
		"[pgbouncer]", "pool_mode = transaction", "auth_type = any", "unix_socket_dir =",
		"listen_addr = 127.0.0.1", fmt.Sprintf("listen_port = %d", port),
	}, settings...)
	check(t, os.WriteFile(ini, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	args := []string{ini}
	if os.Geteuid() == 0 {
		args = []string{"--user", "nobody", ini}
	}

	startKillable(t, "PgBouncer", dir, port, nil, path, args...)
	target.Host = fmt.Sprintf("127.0.0.1:%d", port)
	return target.String()
}
