package console

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/act"
	"reckon/internal/model"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestOnlyAnOperatorsReportSealsAndIsRecorded(t *testing.T) {
	t.Parallel()
	db, tokens := storetest.New(t), map[model.Role]string{}
	for _, role := range []model.Role{model.Viewer, model.Operator} {
		secret, _, err := act.Operator{DB: db.DB, Name: "admin"}.CreateToken(t.Context(),
			model.Caller{Name: string(role), Role: role}, time.Hour, "")
		require.NoError(t, err)
		tokens[role] = secret
	}
	r := newRigOn(t, db, testenv.Temporal(t), `{routes: [{topic: "#", device: oven}]}`, "")
	r.Send("oven", `{"temp":1}`)
	download := func(role model.Role) (entries, results int64) {
		got := r.do("GET", reportPath+"?name=oven", nil, "Authorization", "Bearer "+tokens[role])
		require.Equal(t, http.StatusOK, got.Code)
		return r.Int(`SELECT count(*) FROM reckon.seal_log`), r.Int(`SELECT count(verification) FROM reckon.seal_checks`)
	}
	entries, results := download(model.Viewer)
	require.Zero(t, entries)
	require.Zero(t, results)
	entries, results = download(model.Operator)
	require.Positive(t, entries)
	require.Positive(t, results)
}
