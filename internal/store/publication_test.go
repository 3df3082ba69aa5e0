package store_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func asSuperuser(t *testing.T, url, sql string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), testenv.Superuser(t, url))
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	require.NoError(t, err)
}

func TestAPublicationOfAllTablesStopsNothing(t *testing.T) {
	t.Parallel()
	url := testenv.Database(t)
	asSuperuser(t, url, `CREATE PUBLICATION everything FOR ALL TABLES`)
	rig := pipelinetest.On(t, storetest.At(t, url), `{}`)
	rig.Send("kiln", "1", "{")
	assert.EqualValues(t, 1, rig.Balanced(pipelinetest.Stream).Stored)

	// The archive's partitions are left out. They are dropped whole, and an erasure sets REPLICA IDENTITY where it must.
	assert.Empty(t, storetest.Column[string](rig.DB, `
		SELECT relname::text FROM pg_class c
		WHERE relnamespace = 'reckon'::regnamespace AND relkind = 'r' AND NOT relispartition AND relreplident <> 'f'
			AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)`),
		"a published table refuses UPDATE and DELETE unless it has a primary key or REPLICA IDENTITY FULL")
}
