// Package testenv gives tests real servers, found or installed as `reckon dev` does.
//
// Database and Temporal use servers that the test binary shares, so its
// TestMain must call Main. NewPostgres, NewMosquitto and NewTemporal start a
// server for one test, which may stop and crash it. No server outlives the test
// binary, even a killed one.
//
// The build tag `extended` adds TimescaleDB, PgBouncer, RabbitMQ, SeaweedFS and websockets.
package testenv

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"reckon/internal/dev/devstack"
)

// Patience is how long a test waits for anything. It suits a loaded machine.
const Patience = 2 * time.Minute

var toolbox = devstack.Toolbox{Progress: os.Stderr}

// shared holds what Main undoes after the last test.
var shared struct {
	sync.Mutex
	inMain   bool
	cleanups []func()
}

// Main runs the tests, stops the shared servers that they started, and fails if a goroutine is left running.
func Main(m *testing.M) {
	shared.inMain = true
	// Tests with servers mostly wait, so more can run at once than there are cores. A -parallel that is given still wins.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.GOMAXPROCS(0))))
	code := m.Run()
	for _, cleanup := range slices.Backward(shared.cleanups) {
		cleanup()
	}
	if code == 0 {
		if err := leakedGoroutines(); err != nil {
			fmt.Fprintln(os.Stderr, "The tests passed, but something was not stopped or closed:", err)
			code = 1
		}
	}
	os.Exit(code)
}

// leakedGoroutines waits longer than goleak does, since goroutines are slow to end on a loaded machine.
func leakedGoroutines() error {
	for start := time.Now(); ; {
		if err := goleak.Find(); err == nil || time.Since(start) > 10*time.Second {
			return err
		}
	}
}

func afterAll(cleanup func()) {
	shared.Lock()
	defer shared.Unlock()
	shared.cleanups = append(shared.cleanups, cleanup)
}

func requireMain(t testing.TB) {
	t.Helper()
	if !shared.inMain {
		t.Fatal("shared servers need: func TestMain(m *testing.M) { testenv.Main(m) }")
	}
}

// Eventually waits until done returns true, and fails the test after Patience.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 5 * time.Millisecond; !done(); pause = min(2*pause, 200*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s", Patience, what)
		}
		time.Sleep(pause)
	}
}

// FreePort returns a loopback port that no other test binary will be given.
func FreePort(t testing.TB) int {
	t.Helper()
	port, err := devstack.ReservePort()
	check(t, err)
	return port
}

// FreeAddress is FreePort as host:port.
func FreeAddress(t testing.TB) string {
	t.Helper()
	return fmt.Sprintf("127.0.0.1:%d", FreePort(t))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lazyProgram looks for a server once per test binary.
func lazyProgram(need devstack.Need) func() (devstack.Program, error) {
	return sync.OnceValues(func() (devstack.Program, error) { return toolbox.Get(context.Background(), need) })
}
