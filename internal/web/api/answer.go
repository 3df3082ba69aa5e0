package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"reckon/internal/store/archive"
	"reckon/internal/store/cold"
	"reckon/internal/store/pg"
	"reckon/internal/store/series"
	"reckon/internal/store/streams"
)

// refusal is an error as the client gets it.
type refusal struct {
	status   int
	Sentence string            `json:"error"`
	Code     string            `json:"code"`
	Tail     *archive.Position `json:"tail,omitempty"`
}

func (r *refusal) Error() string { return r.Sentence }

func refuse(status int, code, format string, args ...any) *refusal {
	return &refusal{status: status, Code: code, Sentence: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, "bad_request", format, args...)
}

func unknownStream(name string) *refusal {
	return refuse(http.StatusNotFound, "unknown_stream",
		"there is no stream %.100q; use a name under streams in the worker's config", name)
}

func (r *refusal) at(tail archive.Position) *refusal {
	r.Tail = &tail
	return r
}

// handler answers a request, or returns an error before it has written anything.
type handler func(http.ResponseWriter, *http.Request) error

func (serve handler) reporting(log *slog.Logger) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := serve(w, r)
		if err == nil {
			return
		}
		refused, ok := errors.AsType[*refusal](err)
		if !ok {
			refused = explain(r, err, log)
		}
		if refused.status == http.StatusServiceUnavailable {
			w.Header().Set("Retry-After", "1")
		}
		writeJSON(w, refused.status, refused)
	}
}

// explain answers an error that is no refusal. PostgreSQL's own words go to the log, and not to the client.
func explain(r *http.Request, err error, log *slog.Logger) *refusal {
	if unknown, ok := errors.AsType[*streams.UnknownStreamError](err); ok {
		return unknownStream(unknown.Stream)
	}
	if refused, ok := errors.AsType[*series.Refusal](err); ok && refused.NoSuchSignal {
		return refuse(http.StatusNotFound, "unknown_signal", "%s", refused.Text)
	} else if ok {
		return badRequest("%s", refused.Text)
	}
	if r.Context().Err() == nil {
		log.Error("a request failed", "method", r.Method, "stream", r.PathValue("stream"), "error", err)
	}
	if fault, ok := errors.AsType[*cold.StorageError](err); ok {
		return refuse(http.StatusServiceUnavailable, "cold_storage", "%s; newer messages can still be read", fault)
	}
	if r.Method == http.MethodPost {
		return refuse(http.StatusServiceUnavailable, "unavailable",
			"PostgreSQL did not confirm the append, so it may or may not be stored; "+
				"send it again with the same Idempotency-Key, and see the worker's log")
	}
	return refuse(http.StatusServiceUnavailable, "unavailable",
		"%s; try again, and see the worker's log", pg.Explain(err).Headline)
}

// streamOf returns the stream in the path, unless it is text that PostgreSQL would refuse.
func streamOf(r *http.Request) (string, error) {
	name := r.PathValue("stream")
	if !pg.IsText(name) {
		return "", unknownStream(name)
	}
	return name, nil
}

// startJSON gives the answer its own time, since a long poll may have used up the server's.
func startJSON(w http.ResponseWriter, status int) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTime))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	startJSON(w, status)
	_ = json.NewEncoder(w).Encode(body) // It fails only if the client has gone.
}
