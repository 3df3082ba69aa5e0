package seal

import (
	"slices"

	"reckon/internal/model"
	"reckon/internal/store/seals"
)

// excuse is an entry of retention, by which verify accepts that rows are gone.
type excuse struct {
	kind seals.Kind
	seals.Removal
	// change is nil if the entry is not listed.
	change *Change
}

// takeRemoval keeps only the removals that no other includes, so the lists stay short.
func (h *history) takeRemoval(e *seals.Entry, hours seals.Hours) {
	included := func(r seals.Removal) bool { return r.NextSeq <= e.Removal.NextSeq && r.Before <= e.Removal.Before }
	if e.Kind == seals.KindExpiry {
		h.expired = max(h.expired, e.Removal.NextSeq)
	} else {
		h.drops = append(slices.DeleteFunc(h.drops, included), *e.Removal)
	}
	change := h.noteRemoval(e, hours)
	h.excuses = append(slices.DeleteFunc(h.excuses, func(x excuse) bool {
		return x.kind == e.Kind && x.change == change && included(x.Removal)
	}), excuse{e.Kind, *e.Removal, change})
}

// dropping says whether retention has begun to drop a cell's facts, and whether it has finished. The latest drop
// decides, since a replay may have added facts after an earlier one.
func (h *history) dropping(r seals.Range, hour seals.Hour) (begun, finished bool) {
	for _, d := range h.drops {
		if r.NextSeq <= d.NextSeq && hour < d.Before {
			begun, finished = true, !d.Begun
		}
	}
	return begun, finished
}

// noteExcused lists an hour whose rows are gone with the first entry that excuses them. An entry that was added by
// hand may name fewer hours than it excuses.
func (h *history) noteExcused(kind seals.Kind, r seals.Range, hour seals.Hour) {
	i := slices.IndexFunc(h.excuses, func(x excuse) bool {
		return x.kind == kind && r.NextSeq <= x.NextSeq && (kind == seals.KindExpiry || hour < x.Before)
	})
	if i >= 0 && h.excuses[i].change != nil {
		h.excuses[i].change.widen(seals.Hours{{hour, hour + 1}}, nil)
	}
}

// noteRemoval lists retention only against a kept seal, and names whoever applied the settings that it went by.
func (h *history) noteRemoval(e *seals.Entry, hours seals.Hours) *Change {
	if h.covered == 0 || e.Position < h.covered || len(hours) == 0 {
		return nil
	}
	first := Change{Kind: "retention", At: e.At, Detail: "messages left the archive",
		Signature: model.Signature{By: "Reckon", Reason: "retention.archive is " + e.Removal.Age}}
	if e.Kind == seals.KindDrop {
		first.Detail, first.Reason = "facts were dropped", "retention.facts is "+e.Removal.Age
	} else if e.Removal.Age == "" {
		first.Detail, first.Reason = "cold files were taken in", "the database was refilled"
	} else if len(e.Files) > 0 {
		first.Detail = "messages moved to cold files"
	}
	key := cause{kind: seals.Kind(first.Detail + e.Removal.Age)}
	for _, earlier := range slices.Backward(h.proof.Acts) {
		if act := earlier.Act; earlier.Position < e.Position && act.Kind == "apply" && act.Stream == "" {
			first.By, key.act = "Reckon, with the settings of "+signatureOf(act).By, act.ID
			break
		}
	}
	change := h.list(key, first, e.Position)
	change.widen(hours, nil)
	return change
}
