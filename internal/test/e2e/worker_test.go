package e2e_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

func TestCommandsTellWhatBecameOfTheMessages(t *testing.T) {
	t.Parallel()
	site := e2e.NewSite(t, e2e.Options{Token: "a-token-for-this-test", Config: `schedules: {dead_letters: "0 0 29 2 *"}`})
	worker := site.StartWorker()
	site.Land(plant, "plant/kiln", `{"t":21.5}`, `{"t":null}`, "\x1b[2J{")
	site.Land("attic", "attic/fan", "1")
	site.AwaitDrained(plant, 3)

	for path, want := range map[string]int{"/healthz": 200, "/readyz": 200, "/": 401} {
		if status, body := get(t, "http://"+site.HTTP+path); status != want {
			t.Errorf("%s: %d %s, want %d", path, status, body, want)
		}
	}
	if result := worker.Stop(); result.ExitCode != 0 || strings.Contains(result.Stderr, "level=ERROR") {
		t.Errorf("SIGTERM: exit %d\n%s", result.ExitCode, result.Stderr)
	}

	books := e2e.JSON[reconciliation](site, 0, "reconcile")
	if len(books.Streams) != 2 || books.Streams[0].Pending != 1 ||
		books.Streams[1].Stored != 2 || books.Streams[1].Dead != 1 {
		t.Errorf("got %+v", books)
	}
	expectText(t, site.Run(1, "status").Stdout, "attic", "1 pending", "3 received: 2 stored", "1 open")
	expectText(t, site.Run(0, "dead-letters").Stdout, "plant/kiln", "empty_value")
	expectText(t, site.Run(0, "dead-letters", "show", "1").Stdout, `{"t":null}`)
	expectText(t, site.Run(2, "dead-letters", "show", "7").Stderr, "no problem 7")

	site.Exec(`DELETE FROM reckon.facts WHERE seq = 2`)
	expectText(t, site.Run(1, "reconcile").Stdout, "DO NOT BALANCE", "seq 2 are not")
	site.Run(0, "reconcile", "--to", "1h")
}

func TestRowsWaitUntilTheirStreamIsConfigured(t *testing.T) {
	t.Parallel()
	site := e2e.NewSite(t, e2e.Options{})
	site.Land(plant, "plant/kiln", "1")
	site.Land("plnat", "plant/kiln", "2")
	if got := site.Balanced(plant); got.Received != 1 || got.Pending != 1 {
		t.Errorf("before any worker: %+v", got)
	}
	site.StartWorker("--roles", "process")
	site.Exec(`UPDATE reckon.landing SET stream = 'plant' WHERE stream = 'plnat'`)
	site.AwaitDrained(plant, 2)
	if books := e2e.JSON[reconciliation](site, 0, "reconcile"); len(books.Streams) != 1 || books.Streams[0].Stored != 2 {
		t.Errorf("got %+v", books)
	}
}

func TestSIGTERMFinishesTheOpenBatch(t *testing.T) {
	t.Parallel()
	site := e2e.NewSite(t, e2e.Options{})
	site.Exec(`CREATE FUNCTION reckon.dawdle() RETURNS trigger LANGUAGE plpgsql
		AS $$ BEGIN PERFORM pg_sleep(0.5); RETURN NULL; END $$;
		CREATE TRIGGER dawdle AFTER INSERT ON reckon.facts EXECUTE FUNCTION reckon.dawdle()`)
	worker := site.StartWorker()
	site.Land(plant, "plant/kiln", "1")
	testenv.Eventually(t, "a batch is cut", func() bool { return site.Int(`SELECT count(*) FROM reckon.batches`) == 1 })
	worker.Stop()
	if state := storetest.Value[string](site.DB, `SELECT state FROM reckon.batches`); state != "reconciled" {
		t.Errorf("the batch was left %s", state)
	}
}

func TestAStuckStreamStopsNoOther(t *testing.T) {
	t.Parallel()
	site := e2e.NewSite(t, e2e.Options{Streams: "yard: {}"})
	site.StartWorker()
	blocker, err := site.SQL.Begin(t.Context())
	require.NoError(t, err)
	if _, err := blocker.Exec(t.Context(), `SELECT FROM reckon.streams WHERE name = 'yard' FOR UPDATE`); err != nil {
		t.Fatal(err)
	}
	site.Land("yard", "yard/gate", "1")
	for count := range int64(3) {
		site.Land(plant, "plant/kiln", "1")
		site.AwaitDrained(plant, count+1)
	}
	if got := site.Balanced("yard"); got.Pending != 1 {
		t.Errorf("yard was not stuck: %+v", got)
	}
	require.NoError(t, blocker.Rollback(t.Context()))
	site.AwaitDrained("yard", 1)
}

func TestAFaultAtStartIsOneSentence(t *testing.T) {
	t.Parallel()
	const password = "not-for-logs"
	database, temporal, nowhere := testenv.Database(t), testenv.Temporal(t), testenv.FreeAddress(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	free, busy := testenv.FreeAddress(t), taken.Addr().String()
	// Every config names all three addresses, since the defaults may be those of a developer's own servers.
	config := func(database, temporal, listen string) string {
		return fmt.Sprintf("database: %s\ntemporal: {address: %s}\nhttp: {listen: %q}\nstreams: {plant: {}}\n",
			database, temporal, listen)
	}
	good := config(database, temporal, free)
	for _, test := range []struct{ args, config, want string }{
		{"status", good, "reckon migrate"},
		{"worker --no-migrate", good, "reckon migrate"},
		{"worker", config("postgres://reckon:"+password+"@"+nowhere+"/reckon", temporal, free),
			"cannot reach PostgreSQL at " + nowhere},
		{"worker", config("postgres://reckon:"+password+"@[bad/reckon", temporal, free), "postgres://"},
		{"reconcile", config(strings.Replace(database, "?", "_absent?", 1), temporal, free), "createdb"},
		{"worker", config(database, nowhere, free), "cannot reach Temporal at " + nowhere},
		{"worker", config(database, temporal+", namespace: absent", free), `no namespace "absent"`},
		{"worker", config(database, temporal, busy), "is in use"},
		{"worker", config(database, temporal, strings.Replace(busy, "127.0.0.1", "0.0.0.0", 1)), "token"},
		{"worker --roles intake,proces", good, `no role "proces"`},
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "reckon.yaml"), []byte(test.config), 0o600))
		result := testenv.Run(t, dir, strings.Fields(test.args)...)
		_, sentence, _ := strings.Cut(result.Stderr, "reckon: ")
		if result.ExitCode != 2 || !strings.Contains(sentence, test.want) ||
			strings.Count(sentence, "\n") != 1 || strings.Contains(result.Stderr, password) {
			t.Errorf("%s, expecting %q: exit %d\n%s", test.args, test.want, result.ExitCode, result.Stderr)
		}
	}
}
