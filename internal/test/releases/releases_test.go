package releases

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
	"reckon/schema"
)

var recordAs = flag.String("record", "", "write testdata/`RELEASE` from this build")

func TestMain(m *testing.M) { testenv.Main(m) }

const checksumsFile, dataFile, rowsFile, coldFolder = "migrations.sha256", "data.sql", "rows.tsv", "cold"

const firstRelease = "testdata/v1.0.0"

// This runs first, so that the other test sees a folder that -record has just written.
func TestThisBuildOpensWhatItStored(t *testing.T) {
	dir := t.TempDir()
	if *recordAs != "" {
		dir = filepath.Join("testdata", *recordAs)
	}
	record(t, dir)
	upgrade(t, dir, nil)
}

func TestThisBuildOpensWhatEachReleaseStored(t *testing.T) {
	releases, err := os.ReadDir("testdata")
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { upgrade(t, filepath.Join("testdata", release.Name()), nil) })
	}
}

func record(t *testing.T, dir string) {
	db, cold := storetest.New(t), t.TempDir()
	writeSample(t, db, cold)
	require.NoError(t, os.CopyFS(filepath.Join(dir, coldFolder), os.DirFS(cold)))
	conn := connect(t, db.URL)
	names, err := fs.Glob(schema.Migrations, "*.sql")
	require.NoError(t, err)
	var checksums string
	for _, name := range names {
		checksums += checksum(name) + "  " + name + "\n"
	}
	for name, text := range map[string]string{checksumsFile: checksums,
		dataFile: dump(t, conn), rowsFile: stableRows(t, conn)} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

// upgrade sets a database up as a release left it, migrates it, and goes on working with it.
// Before the migration it calls meanwhile, if there is one, with the database's URL.
func upgrade(t *testing.T, dir string, meanwhile func(url string)) {
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return string(text)
	}
	version := requireSameMigrations(t, read(checksumsFile))
	url := testenv.Database(t)
	migrateTo(t, url, version)
	load(t, connect(t, url), read(dataFile))
	if meanwhile != nil {
		meanwhile(url)
	}

	db := storetest.At(t, url)
	assertStableRows(t, connect(t, url), read(rowsFile))
	carryOn(t, filepath.Join(dir, coldFolder), db)
}

// requireSameMigrations returns the version of a release's schema.
func requireSameMigrations(t *testing.T, checksums string) (version int64) {
	for line := range strings.Lines(checksums) {
		released, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if checksum(name) != released {
			t.Fatalf("schema/%s was changed or removed after its release, "+
				"and no database that has applied it will apply it again; "+
				"undo the change, and add a new migration instead", name)
		}
		var err error
		version, err = goose.NumericComponent(name)
		require.NoError(t, err)
	}
	return version
}

// checksum is empty for a migration that is gone.
func checksum(migration string) string {
	text, err := schema.Migrations.ReadFile(migration)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// migrateTo does what a release did to an empty database. It shares no code with today's Migrate, which may change.
func migrateTo(t *testing.T, url string, version int64) {
	conn := connect(t, url)
	exec(t, conn, `CREATE SCHEMA reckon`)
	db := stdlib.OpenDB(*conn.Config())
	defer func() { _ = db.Close() }()
	provider, err := goose.NewProvider(goose.DialectPostgres, db,
		schema.Migrations, goose.WithTableName("reckon.migrations"))
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), version)
	require.NoError(t, err)
	if testenv.OnTimescale() {
		exec(t, conn, `SELECT create_hypertable('reckon.facts', 'time', create_default_indexes => false)`)
	}
}
