package seal

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// checkNames compares the signals with their digests, and notes the names by which later differences call them.
func (h *history) checkNames(ctx context.Context) error {
	return h.db.Snapshot(ctx, func(tx pg.Tx) error {
		if err := h.catchUp(ctx, tx); err != nil {
			return err
		}
		present, err := seals.Names(ctx, tx, h.Stream)
		if err != nil {
			return err
		}
		ids, found := slices.Sorted(maps.Keys(h.digests)), map[int64]seals.Name{}
		for _, now := range present {
			found[now.ID] = now
			if digest, sealed := h.digests[now.ID]; digest == now.Digest() {
				h.names[now.ID] = now
			} else if !sealed && len(ids) > 0 && now.ID < ids[len(ids)-1] {
				h.note(Difference{Subject: InNames, Device: now.Device, Signal: now.Name,
					Text: fmt.Sprintf("Signal %d, %s, was never sealed in this stream, though later ones were.", now.ID, label(now)),
				}, nil)
			}
		}
		h.Names = int64(len(ids))
		changed := slices.DeleteFunc(ids, func(id int64) bool { _, same := h.names[id]; return same })
		return h.noteNames(ctx, tx, changed, found)
	})
}

// noteNames says what some signals were sealed as, and what has become of them.
func (h *history) noteNames(ctx context.Context, tx pg.Tx, changed []int64, found map[int64]seals.Name) error {
	if len(changed) == 0 {
		return nil
	}
	spellings, err := seals.Spellings(ctx, tx, h.Stream)
	for _, id := range changed {
		was, what := "under a name that the log no longer spells out", "is gone from this stream"
		sealed, spelt := spellings[h.digests[id]]
		if spelt {
			h.names[id], was = sealed, "as "+label(sealed)
		}
		if now, ok := found[id]; ok {
			what = "is now " + label(now)
		}
		h.note(Difference{Subject: InNames, Device: sealed.Device, Signal: sealed.Name,
			Text: fmt.Sprintf("Signal %d was sealed %s, and %s.", id, was, what)}, nil)
	}
	return err
}

func label(n seals.Name) string { return fmt.Sprintf("%q of device %q", n.Name, n.Device) }
