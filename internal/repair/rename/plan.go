package rename

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"reckon/internal/decode/sink"
	"reckon/internal/model"
	"reckon/internal/store/names"
)

// Plan is what a request comes to.
type Plan struct {
	Request
	// Merged means that New exists, so the two become one.
	Merged bool `json:"merged"`
	// Signals counts those of Old, and Joined those of them that become one with a signal of New.
	Signals int `json:"signals"`
	Joined  int `json:"joined_signals"`
	// Rewritten counts the facts that move to another signal. A rename has none.
	Rewritten int64 `json:"rewritten_facts"`
	names.Records
	// Elsewhere is where messages that name New go, if an earlier rename sent them to a third name.
	Elsewhere string `json:"new_name_goes_to,omitempty"`

	// touched holds the signals concerned as they are, and renamed those that stay, as they will be.
	touched, renamed []names.Signal
	moves            []names.Move
	// heirs holds, for each move, the one of its two signals that New had.
	heirs []int64
}

// ExistsError means that the new name is taken, and that no merge was asked for.
type ExistsError struct{ Request }

func (e ExistsError) Error() string { return "the " + e.label(e.New) + " exists already" }

// UnknownError means that nothing has the old name.
type UnknownError struct {
	Request
	// Now is the name that an earlier rename gave it, or empty.
	Now string
}

func (e UnknownError) Error() string {
	text := fmt.Sprintf("the stream %s has no %s", e.Stream, e.label(e.Old))
	if e.Now != "" {
		text += fmt.Sprintf(", which is now called %q", e.Now)
	}
	return text
}

func (r Request) label(name string) string {
	if r.Device == "" {
		return fmt.Sprintf("device %q", name)
	}
	return fmt.Sprintf("signal %q of device %q", name, r.Device)
}

// What names the change, as the list of acts does.
func (p Plan) What() string {
	if p.Merged {
		return fmt.Sprintf("%s into %q", p.label(p.Old), p.New)
	}
	return fmt.Sprintf("%s to %q", p.label(p.Old), p.New)
}

func (r Request) check() error {
	switch {
	case strings.TrimSpace(r.New) == "" || r.Old == "":
		return errors.New("a name is empty; give the old name and the new one")
	case !sink.IsStorable(r.Old) || !sink.IsStorable(r.New) || r.Device != "" && !sink.IsStorable(r.Device):
		return fmt.Errorf("a name must be UTF-8 text of at most %d bytes, without NUL", sink.MaxNameBytes)
	case r.Old == r.New:
		return errors.New("the new name is the same as the old one")
	}
	return nil
}

// side is what one of the two names stands for now.
type side struct {
	exists  bool
	signals []names.Signal
	records names.Records
	// storedAs is where the messages go that have this name.
	storedAs string
}

func (r Request) look(ctx context.Context, n names.Names, name string) (s side, err error) {
	device, signal := r.Device, name
	if device == "" {
		device, signal = name, ""
		if s.exists, s.records, err = n.Device(ctx, device); err != nil {
			return s, err
		}
	}
	if s.signals, err = n.Signals(ctx, device, signal); err != nil {
		return s, err
	}
	s.exists = s.exists || len(s.signals) > 0
	s.storedAs, err = n.StoredAs(ctx, device, signal)
	return s, err
}

func makePlan(ctx context.Context, n names.Names, r Request) (Plan, error) {
	from, fromErr := r.look(ctx, n, r.Old)
	if fromErr != nil {
		return Plan{}, fmt.Errorf("look up the %s: %w", r.label(r.Old), fromErr)
	}
	to, err := r.look(ctx, n, r.New)
	switch {
	case err != nil:
		return Plan{}, fmt.Errorf("look up the %s: %w", r.label(r.New), err)
	case !from.exists && from.storedAs != r.Old:
		return Plan{}, model.RefusedError{Cause: UnknownError{r, from.storedAs}}
	case !from.exists:
		return Plan{}, model.RefusedError{Cause: UnknownError{Request: r}}
	case to.exists && !r.Merge:
		return Plan{}, model.RefusedError{Cause: ExistsError{r}}
	}
	p := Plan{Request: r, Merged: to.exists, Signals: len(from.signals), Records: from.records}
	if to.storedAs != r.New && to.storedAs != r.Old {
		p.Elsewhere = to.storedAs
	}
	if err := p.checkObstacles(ctx, n); err != nil {
		return p, err
	}
	return p, p.pairSignals(ctx, n, from.signals, to.signals)
}

func (p Plan) checkObstacles(ctx context.Context, n names.Names) error {
	o, err := n.Obstacles(ctx)
	switch {
	case err != nil:
		return err
	case o.Replay != 0 && (p.Merged || p.Device == "" && o.ReplayDevice == p.Old):
		return model.Refuse("replay %d is still running; wait for it, or cancel it", o.Replay)
	}
	return o.RequireNewWorkers()
}

func (p *Plan) pairSignals(ctx context.Context, n names.Names, from, to []names.Signal) error {
	taken := map[string]names.Signal{}
	for _, s := range to {
		taken[s.Name] = s
	}
	for _, old := range from {
		next := old
		if p.Device == "" {
			next.Device = p.New
		} else {
			next.Name = p.New
		}
		p.touched = append(p.touched, old)
		if heir, found := taken[next.Name]; found {
			if old.Unit != "" && heir.Unit != "" && old.Unit != heir.Unit {
				return model.Refuse("the signal %q of device %q is in %q, but %q of device %q is in %q, and a merge would "+
					"mix them for good; give both the same unit in their routes and replay, or keep them under two names",
					old.Name, old.Device, old.Unit, heir.Name, heir.Device, heir.Unit)
			}
			move, err := n.Cheaper(ctx, old, heir)
			if err != nil {
				return fmt.Errorf("count the facts to merge: %w", err)
			}
			p.touched, p.moves, p.heirs = append(p.touched, heir), append(p.moves, move), append(p.heirs, heir.ID)
			p.Joined, p.Rewritten, next.ID = p.Joined+1, p.Rewritten+move.Facts, move.To.ID
		}
		p.renamed = append(p.renamed, next)
	}
	return nil
}
