package cli

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"reckon/internal/config"
)

const defaultConfigFile = "reckon.yaml"

// app is what every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	log            *slog.Logger

	logLevel   *slog.LevelVar
	configFlag string
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	level := new(slog.LevelVar)
	log := slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: level}))
	return &app{stdin: stdin, stdout: stdout, stderr: stderr, log: log, logLevel: level}
}

// namedConfigFile returns the file that the user chose, or "".
func (a *app) namedConfigFile() string { return cmp.Or(a.configFlag, os.Getenv("RECKON_CONFIG")) }

func (a *app) configFile() string { return cmp.Or(a.namedConfigFile(), defaultConfigFile) }

// config loads the config for a command that uses the connections in need.
func (a *app) config(need config.Need) (*config.Config, error) {
	cfg, err := config.LoadFor(a.configFile(), need)
	if err != nil {
		return nil, err
	}
	if need&config.NeedDatabase != 0 && cfg.Database == "" {
		return nil, noDatabase(cfg.File)
	}
	return cfg, nil
}

// noDatabase does not tell users of `reckon dev` to add one, since it would then refuse to start.
func noDatabase(configFile string) error {
	devFolder := filepath.Join(filepath.Dir(configFile), filepath.Dir(config.ConnectionsFile))
	if _, err := os.Stat(devFolder); err == nil {
		return fmt.Errorf("the servers for %s are not running; start `reckon dev` in another terminal, and it will find their data again", configFile)
	}
	return fmt.Errorf("%s names no database; add one, as in database: postgres://reckon@localhost/reckon, or start `reckon dev`", configFile)
}
