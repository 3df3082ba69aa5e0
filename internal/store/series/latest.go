package series

import (
	"context"
	"time"

	"reckon/internal/model"
	"reckon/internal/store/pg"
)

// Value is a row of the view readings, with the same nulls.
type Value struct {
	Time       time.Time `json:"time"`
	Stream     string    `json:"stream"`
	Device     string    `json:"device"`
	Signal     string    `json:"signal"`
	Value      *float64  `json:"value"`
	ValueText  *string   `json:"value_text"`
	Quality    *string   `json:"quality"`
	TimeSource *string   `json:"time_source"`
	Seq        *int64    `json:"seq"`
	Unit       *string   `json:"unit"`
}

// ValuesAt returns the last reading, at or before a time, of the size signals that follow a position in order of device
// and name. Those that have none are left out. A zero time means no limit. The position that it returns is zero after
// the last signal.
func (s Series) ValuesAt(
	ctx context.Context, f Filter, at time.Time, after Position, size int,
) (page []Value, next Position, err error) {
	if err := s.checkNames(ctx, f); err != nil {
		return nil, next, err
	}
	err = s.DB.Snapshot(ctx, func(tx pg.Tx) error {
		var ids []int64
		err := tx.QueryRow(ctx, `
			SELECT ARRAY(SELECT id FROM reckon.signals WHERE `+matchesFilter+`
				AND ($4::bigint = 0 OR (device, name) > (SELECT device, name FROM reckon.signals WHERE id = $4))
				ORDER BY device, name LIMIT $5)`, f.Stream, f.Devices, f.Signals, after.Signal, size+1).Scan(&ids)
		if err != nil || len(ids) == 0 {
			return err
		}
		if len(ids) > size {
			ids, next.Signal = ids[:size], ids[size-1]
		}
		rows, err := tx.Query(ctx, `
			SELECT s.id, v.time, v.stream, v.device, v.signal, v.value, v.value_text, v.quality, v.time_source, v.seq, v.unit
			FROM reckon.last_readings($1, $2, $3) v
			JOIN reckon.signals s ON (s.stream, s.device, s.name) = ($1, v.device, v.signal)
			ORDER BY s.device, s.name`, f.Stream, ids, pg.To(model.Window{To: at}))
		if err != nil {
			return err
		}
		defer rows.Close()
		for room := pageBytes; rows.Next(); {
			if room <= 0 {
				next = after
				break
			}
			var v Value
			err := rows.Scan(&after.Signal,
				&v.Time, &v.Stream, &v.Device, &v.Signal, &v.Value, &v.ValueText, &v.Quality, &v.TimeSource, &v.Seq, &v.Unit)
			if err != nil {
				return err
			}
			if v.Time = v.Time.UTC(); v.ValueText != nil {
				room -= len(*v.ValueText)
			}
			page = append(page, v)
		}
		return rows.Err()
	})
	return page, next, err
}

// DroppedAt returns the time before which retention has dropped facts, if that may have cost ValuesAt a reading: of a
// dropped hour, only the first and the last are kept. Otherwise it is zero.
func (s Series) DroppedAt(ctx context.Context, f Filter, at time.Time) (time.Time, error) {
	var before *time.Time
	err := s.DB.QueryRow(ctx, `
		SELECT max(before) FROM reckon.fact_drops WHERE stream = $1 AND before > $4 AND EXISTS (
			SELECT FROM reckon.dropped_hours
			WHERE signal_id = ANY (ARRAY(SELECT id FROM reckon.signals WHERE `+matchesFilter+`))
				AND hour = reckon.hour_of($4) AND (earliest).time < $4 AND (latest).time > $4)`,
		f.Stream, f.Devices, f.Signals, at).Scan(&before)
	if before == nil {
		return time.Time{}, err
	}
	return *before, err
}
