//go:build extended

package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"reckon/internal/dev/devstack"
)

const rabbitConf = `listeners.tcp = none
mqtt.listeners.tcp.default = %s
distribution.listener.interface = 127.0.0.1
disk_free_limit.absolute = 1MB
`

// NewRabbitMQ starts a private RabbitMQ with MQTT's default settings, and returns the host:port of that listener.
// Everything that it starts listens on loopback only.
func NewRabbitMQ(t testing.TB) string {
	t.Helper()
	program, err := exec.LookPath("rabbitmq-server")
	check(t, err)
	programs := filepath.Dir(program)

	// Left to itself, Erlang starts a name server that listens everywhere and outlives the test.
	namesDir, namesPort, err := place(devstack.Program{}, t.Cleanup)
	check(t, err)
	startKillable(t, "epmd", namesDir, namesPort, nil,
		filepath.Join(programs, "epmd"), "-address", "127.0.0.1", "-port", strconv.Itoa(namesPort))

	dir, port, err := place(devstack.Program{}, t.Cleanup)
	check(t, err)
	address := fmt.Sprintf("127.0.0.1:%d", port)
	check(t, os.WriteFile(filepath.Join(dir, "rabbitmq.conf"), fmt.Appendf(nil, rabbitConf, address), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "plugins"), []byte("[rabbitmq_mqtt]."), 0o600))
	startKillable(t, "RabbitMQ", dir, port, []string{
		"PATH=" + programs + ":" + os.Getenv("PATH"), "HOME=" + dir,
		"ERL_EPMD_ADDRESS=127.0.0.1", "ERL_EPMD_PORT=" + strconv.Itoa(namesPort),
		"RABBITMQ_NODENAME=reckon@localhost", "RABBITMQ_DIST_PORT=" + strconv.Itoa(FreePort(t)),
		"RABBITMQ_CONFIG_FILE=" + dir + "/rabbitmq.conf", "RABBITMQ_ENABLED_PLUGINS_FILE=" + dir + "/plugins",
		"RABBITMQ_MNESIA_BASE=" + dir, "RABBITMQ_LOG_BASE=" + dir, "RABBITMQ_LOGS=-",
		"ERL_FLAGS=+S 1 +sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}",
		"RUNNING_UNDER_SYSTEMD=true", // The script then becomes the server, which a signal can reach.
	}, program)
	return address
}
