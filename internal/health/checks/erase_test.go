package checks

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/health/alert"
	"reckon/internal/model"
	"reckon/internal/repair/erase"
	"reckon/internal/repair/seal"
	"reckon/internal/store/seals"
)

func TestAlertsNoLongerQuoteAnErasedMessage(t *testing.T) {
	s := newSite(t, `{routes: [{topic: "#", signals: {t: {type: float}}}]}`)
	s.Send("oven", `{"t":1}`, `{"t":"hunter2"}`)
	s.Send("hunter2", "{")
	s.expect(alert.DeadLetters, firing)
	const quoting = `SELECT (SELECT count(*) FROM reckon.alerts r WHERE r::text LIKE '%hunter2%')
		+ (SELECT count(*) FROM reckon.deliveries r WHERE r::text LIKE '%hunter2%')`
	require.EqualValues(t, 2, s.Int(quoting))

	_, err := erase.Run(t.Context(), s.DB.DB,
		erase.Request{Stream: "plant", Seqs: []int64{1, 2}, Signature: model.Signature{Reason: "A leak"}})
	require.NoError(t, err)
	require.Zero(t, s.Int(quoting))
	s.expect(alert.DeadLetters, firing, resolved)
	require.Zero(t, s.Int(quoting))
}

func TestAFailureOfVerifyNoLongerQuotesAnErasedName(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", `{"t":1}`, `{"hunter2":2}`)
	_, err := seal.All(t.Context(), s.DB.DB)
	require.NoError(t, err)
	s.Exec(`UPDATE reckon.signals SET device = 'oven' WHERE name = 'hunter2'`)
	result, err := seal.Verify(t.Context(), s.DB.DB, seal.Request{Streams: []string{"plant"}})
	require.NoError(t, err)
	require.NoError(t, result.Record(t.Context(), s.DB.DB))
	s.expect(alert.Seals, firing)
	s.Exec(`UPDATE reckon.signals SET device = 'kiln' WHERE name = 'hunter2'`)
	const quoting = `SELECT count(*) FROM (
		SELECT r::text FROM reckon.alerts r UNION ALL SELECT r::text FROM reckon.deliveries r
		UNION ALL SELECT unnest(ARRAY[failure, verification::text]) FROM reckon.seal_checks) kept (words)
		WHERE words LIKE '%hunter2%'`
	require.EqualValues(t, 4, s.Int(quoting))

	_, err = erase.Run(t.Context(), s.DB.DB,
		erase.Request{Stream: "plant", Seqs: []int64{1}, Signature: model.Signature{Reason: "A leak"}})
	require.NoError(t, err)
	require.Zero(t, s.Int(quoting))
	require.EqualValues(t, 1, s.Int(`SELECT count(failure) FROM reckon.seal_checks`), "only verify may end a failure")
	last, err := seals.LastVerification(t.Context(), s.DB.DB, "plant")
	require.NoError(t, err)
	require.Len(t, last.Differences, 1)
}
