//go:build unix

package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/dev/devstack"
	"reckon/internal/test/testenv"
)

const devReady = "Reckon is ready"

// devFolder is a folder in which `reckon dev` runs.
type devFolder struct {
	t          *testing.T
	path, data string
}

// newDevFolder remembers spare ports in advance, to keep off those of a developer's own servers.
func newDevFolder(t *testing.T, path, data string) devFolder {
	t.Helper()
	f := devFolder{t, path, filepath.Join(path, data)}
	require.NoError(t, os.MkdirAll(f.data, 0o755))
	f.write(filepath.Join(data, "dev.json"),
		`{"format":1,"ports":{"postgres":0,"mqtt":0,"temporal":0,"temporal_ui":0,"http":0}}`)
	return f
}

func (f devFolder) write(name, content string) {
	require.NoError(f.t, os.WriteFile(filepath.Join(f.path, name), []byte(content), 0o644))
}

func (f devFolder) start(command testenv.Command) *testenv.Process {
	f.t.Helper()
	command.Dir = f.path
	dev := command.Start(f.t)
	f.t.Cleanup(func() { dev.Stop() })
	dev.WaitFor(devReady)
	return dev
}

func (f devFolder) ports() (ports map[string]int) {
	text, err := os.ReadFile(filepath.Join(f.data, "dev.json"))
	require.NoError(f.t, err)
	require.NoError(f.t, json.Unmarshal(text, &struct{ Ports *map[string]int }{&ports}))
	return ports
}

func (f devFolder) address(server string) string {
	return fmt.Sprintf("127.0.0.1:%d", f.ports()[server])
}

func (f devFolder) listening() (servers []string) {
	for server := range f.ports() {
		if devstack.Listening(f.t.Context(), f.address(server)) == nil {
			servers = append(servers, server)
		}
	}
	return servers
}

// queryDev returns the one value that a query gives in the folder's database.
func queryDev[T int | string](f devFolder, sql string) (value T) {
	f.t.Helper()
	cfg, err := config.Load(filepath.Join(f.path, "reckon.yaml"))
	require.NoError(f.t, err)
	conn, err := pgx.Connect(f.t.Context(), string(cfg.Database))
	require.NoError(f.t, err)
	defer conn.Close(f.t.Context())
	require.NoError(f.t, conn.QueryRow(f.t.Context(), sql).Scan(&value))
	return value
}

func (f devFolder) count(from string) int {
	f.t.Helper()
	return queryDev[int](f, "SELECT count(*) FROM reckon."+from)
}

func (f devFolder) waitForRows(from string) {
	f.t.Helper()
	testenv.Eventually(f.t, from, func() bool { return f.count(from) > 0 })
}

func (f devFolder) publish(topic, payload string) {
	client := mqtt.NewClient(mqtt.NewClientOptions().AddBroker("tcp://" + f.address("mqtt")))
	require.True(f.t, client.Connect().WaitTimeout(testenv.Patience))
	defer client.Disconnect(0)
	token := client.Publish(topic, 1, false, payload)
	require.True(f.t, token.WaitTimeout(testenv.Patience))
	require.NoError(f.t, token.Error())
}

func TestDevDemoRunsStopsAndFindsItsDataAgain(t *testing.T) {
	t.Parallel()
	// Like root's home, it is closed to others.
	home := t.TempDir()
	require.NoError(t, os.Chmod(home, 0o700))
	f := newDevFolder(t, filepath.Join(home, "my plant"), ".reckon")

	dev := f.start(testenv.Command{Args: []string{"dev", "--demo"}})
	for server := range f.ports() {
		require.Contains(t, dev.Stdout(), f.address(server), server)
	}
	require.Contains(t, dev.Stdout(), fmt.Sprintf(" -h 127.0.0.1 -p %d -U reckon\n", f.ports()["postgres"]))
	require.Len(t, f.listening(), 5)
	f.waitForRows("readings WHERE device = 'line-a/oven-1' AND signal = 'temp' AND value BETWEEN 170 AND 190")
	f.waitForRows("open_dead_letters WHERE code = 'bad_timestamp'")
	f.waitForRows("readings WHERE device = 'store/cold-room-3' AND time > now() - interval '10 minutes'")
	f.waitForRows("holes(now() - interval '14 days') WHERE device = 'store/cold-room-2' AND missing = 72")
	reconcile := testenv.Run(t, f.path, "reconcile")
	require.Zero(t, reconcile.ExitCode, reconcile)
	for _, args := range [][]string{{"dev"}, {"dev", "--dir", "other"}} {
		second := testenv.Run(t, f.path, args...)
		require.Equal(t, 2, second.ExitCode)
		require.Contains(t, second.Stderr, "another `reckon dev`")
	}

	ports, messages := f.ports(), f.count("messages")
	dev.Signal(os.Interrupt)
	require.Zero(t, dev.Wait().ExitCode)
	require.Empty(t, f.listening())
	require.Contains(t, testenv.Run(t, f.path, "reconcile").Stderr, "are not running; start `reckon dev`")
	for _, file := range []string{
		"postgres/data/PG_VERSION", "postgres/password", "mosquitto/mosquitto.db", "temporal/temporal.db",
	} {
		require.FileExists(t, filepath.Join(f.data, file),
			"released folders have it here, so this build would not find their data")
	}

	dev = f.start(testenv.Command{Args: []string{"dev"}})
	require.Equal(t, ports, f.ports())
	require.GreaterOrEqual(t, f.count("messages"), messages)
	dev.Kill()
	testenv.Eventually(t, "the servers to stop by themselves", func() bool { return len(f.listening()) == 0 })
	require.NoFileExists(t, filepath.Join(f.path, config.ConnectionsFile))

	dev = f.start(testenv.Command{Args: []string{"dev"}})
	require.GreaterOrEqual(t, f.count("messages"), messages)
	f.publish("my/sensor", "7")
	f.waitForRows("readings WHERE device = 'my/sensor' AND value = 7")
	require.Zero(t, dev.Stop().ExitCode)
}

func TestDevAsAnOrdinaryUserKeepsOffTheConfigsBroker(t *testing.T) {
	t.Parallel()
	theirs := testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	path, err := os.MkdirTemp("", "reckon dev ")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(path) })
	f := newDevFolder(t, path, "some data")
	f.write("reckon.yaml", fmt.Sprintf("streams:\n  mine:\n    mqtt: {url: %q, topics: [\"mine/#\"]}\n", theirs.URL))
	command := testenv.Command{Args: []string{"dev", "--dir", "some data"}}
	if os.Geteuid() == 0 {
		const user = 65534
		command.As = &syscall.Credential{Uid: user, Gid: user}
		command.Env = []string{"HOME=" + path, devstack.CacheVariable + "=" + devCacheWithAllServers(t)}
		require.NoError(t, os.Chown(f.path, user, user))
		require.NoError(t, os.Chown(f.data, user, user))
	}

	dev := f.start(command)
	require.Contains(t, dev.Stderr(), "in place of "+theirs.URL)
	f.publish("mine/oven", `{"temp":21.5}`)
	f.waitForRows("readings WHERE stream = 'mine' AND value = 21.5")
	require.NotContains(t, theirs.Log(), "reckon-")

	var broker int
	pid, err := os.ReadFile(filepath.Join(f.data, "mosquitto", "server.pid"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(pid, &broker))
	require.NoError(t, syscall.Kill(broker, syscall.SIGKILL))
	result := dev.Wait()
	require.Equal(t, 2, result.ExitCode)
	require.Contains(t, result.Stderr, "Mosquitto stopped by itself")
	require.Empty(t, f.listening())
}

// devCacheWithAllServers spares another user an install of their own.
func devCacheWithAllServers(t *testing.T) string {
	for _, need := range []devstack.Need{devstack.NeedPostgres(0), devstack.NeedMosquitto(), devstack.NeedTemporal()} {
		_, err := devstack.Toolbox{}.Get(t.Context(), need)
		require.NoError(t, err)
	}
	cache, err := devstack.CacheDir()
	require.NoError(t, err)
	return cache
}

func TestDevRefusesAConfigWithItsOwnServers(t *testing.T) {
	t.Parallel()
	theirs := testenv.FreeAddress(t)
	for _, line := range []string{"database: postgres://" + theirs + "/plant", "temporal: {address: " + theirs + "}"} {
		f := newDevFolder(t, t.TempDir(), ".reckon")
		f.write("reckon.yaml", "streams: {plant: {}}\n"+line+"\n")
		result := testenv.Run(t, f.path, "dev", "--demo")
		require.Equal(t, 2, result.ExitCode)
		setting, _, _ := strings.Cut(line, ":")
		require.Contains(t, result.Stderr, "line 2: "+setting+" names a server of your own")
		require.NoFileExists(t, filepath.Join(f.path, config.ConnectionsFile))
	}
}
