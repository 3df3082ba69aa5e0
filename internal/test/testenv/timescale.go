//go:build extended

package testenv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"reckon/internal/dev/devstack"
)

var (
	timescaleSettings = []string{
		"shared_preload_libraries=timescaledb", "timescaledb.telemetry_level=off",
		"max_locks_per_transaction=256",
		"timescaledb.max_background_workers=0", // A database with a worker attached cannot be copied.
		"dynamic_shared_memory_type=mmap",      // A chroot has no /dev/shm.
	}
	timescaleProgram   = sync.OnceValues(findTimescale)
	timescaleAvailable = Template{sharedCluster(timescaleProgram, timescaleSettings...), "template1"}

	// timescaleTemplate saves each test the half second that CREATE EXTENSION takes.
	timescaleTemplate = timescaleAvailable.extend("with_timescale", func(cluster *devstack.Postgres) error {
		return cluster.Exec(context.Background(), "with_timescale", "CREATE EXTENSION timescaledb")
	})
)

// TimescaleAvailableDatabase is TimescaleDatabase before anyone has created the extension.
func TimescaleAvailableDatabase(t testing.TB) string { return timescaleAvailable.Clone(t) }

// timescaleFolderVariable names the folder of programs of a PostgreSQL that has TimescaleDB, in either edition.
const timescaleFolderVariable = "RECKON_TEST_TIMESCALE_BIN"

// findTimescale takes the PostgreSQL that was named, or the machine's if that has the extension, and
// otherwise Debian 13's, in a chroot in the cache.
func findTimescale() (devstack.Program, error) {
	if folder := os.Getenv(timescaleFolderVariable); folder != "" {
		program := devstack.Program{Path: filepath.Join(folder, "postgres")}
		if !hasTimescale(program) {
			return program, fmt.Errorf("%s holds no pg_config of a PostgreSQL with TimescaleDB: correct %s",
				folder, timescaleFolderVariable)
		}
		return program, nil
	}
	if program, err := postgresProgram(); err == nil && hasTimescale(program) {
		return program, nil
	}
	if os.Geteuid() != 0 {
		return devstack.Program{},
			errors.New("PostgreSQL lacks TimescaleDB: install the extension, or run as root with debootstrap installed")
	}
	cache, err := devstack.CacheDir()
	if err != nil {
		return devstack.Program{}, err
	}
	root := filepath.Join(cache, "timescaledb")
	return devstack.Program{Path: "/usr/lib/postgresql/17/bin/postgres", Major: 17, Root: root},
		errors.Join(bootstrap(root), shareAccounts(root))
}

func hasTimescale(program devstack.Program) bool {
	shareDir, err := exec.Command(filepath.Join(filepath.Dir(program.Path), "pg_config"), "--sharedir").Output()
	if err != nil {
		return false
	}
	_, err = os.Stat(filepath.Join(strings.TrimSpace(string(shareDir)), "extension", "timescaledb.control"))
	return err == nil
}

func bootstrap(root string) error {
	lock := flock.New(root + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	marker := root + ".complete"
	if _, err := os.Stat(marker); err == nil {
		return nil
	}
	// An interrupted debootstrap may have left /proc mounted inside, so nothing is removed for it.
	if _, err := os.Stat(root); err == nil {
		return fmt.Errorf("%s is unfinished: unmount anything in it, remove it and run again", root)
	}
	fmt.Fprintln(os.Stderr, "Installing TimescaleDB into", root)
	output, err := exec.Command("debootstrap", "--variant=minbase",
		"--include=postgresql-17,postgresql-17-timescaledb", "trixie", root).CombinedOutput()
	if err != nil {
		return fmt.Errorf("debootstrap: %w\n%s", err, output)
	}
	return os.WriteFile(marker, nil, 0o644)
}

// shareAccounts lets initdb look up, inside the chroot, the account that it is run as.
func shareAccounts(root string) error {
	accounts, err := os.ReadFile("/etc/passwd")
	if err != nil {
		return err
	}
	next := fmt.Sprintf("%s/etc/passwd.%d", root, os.Getpid())
	if err := os.WriteFile(next, accounts, 0o644); err != nil {
		return err
	}
	return os.Rename(next, root+"/etc/passwd")
}

// TimescaleTools is PostgresTools for TimescaleDatabase.
func TimescaleTools(t testing.TB) string {
	t.Helper()
	return toolsOf(t, timescaleProgram)
}
