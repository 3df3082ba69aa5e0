// Package console is the web console: pages drawn by the server, which load nothing from elsewhere
// and work without JavaScript.
//
// To add a page, write a function that takes a visit, asks the store and calls render. Give it a file in templates/
// and a route in Register. gaps.go is the shortest example. The parts of a visit each have one job: params reads the
// request, links builds addresses, frame holds what surrounds the page, and response writes the answer. A page that
// returns an error gets the error page, worded in errors.go. Pages change things only through package act.
//
// Package server checks the caller's role, and refuses requests from other sites. rights.go keeps a token to its
// stream.
package console

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"reckon/internal/config"
	"reckon/internal/flow"
	"reckon/internal/store"
	"reckon/internal/store/acts"
	"reckon/internal/store/pg"
	"reckon/internal/web/auth"
	"reckon/internal/web/server"
)

// pageTimeout ends the queries of a page that nobody would wait for any longer.
const pageTimeout = 30 * time.Second

// Options says what the console shows.
type Options struct {
	Config   *config.Config
	DB       *store.DB
	Temporal *flow.Client
	Log      *slog.Logger
}

// site is what all visits share.
type site struct {
	Options
	// background is for work that outlasts a request. It ends when the worker stops.
	background context.Context
	templates  templates
	gate       *auth.Gate
	temporal   temporalProbe
}

// pageFunc answers a request, or returns an error before it has written anything.
type pageFunc func(*visit) error

// Register adds the console to routes. Work that outlasts a request, such as a recount, ends with ctx.
func Register(ctx context.Context, routes *server.Server, options Options) {
	s := &site{Options: options, background: ctx, gate: routes.Gate}
	for pattern, page := range map[string]pageFunc{
		"GET /{$}":                           showOverview,
		"POST /recount":                      startRecount,
		"GET /gaps":                          showGaps,
		"GET /problems":                      showCauses,
		"GET /problems/{code}":               showCause,
		"GET /problems/{code}/{id}":          showProblem,
		"POST /problems/{code}/{id}/try":     tryRoute,
		"POST /problems/{code}/dismiss":      dismissCause,
		"POST /problems/{code}/{id}/dismiss": dismissProblem,
		"GET /messages/{id}":                 showTrace,
		"POST /messages/{id}/erase":          eraseMessage,
		"GET /messages/{id}/payload":         downloadPayload,
		"GET /devices":                       showDevices,
		"GET /device":                        showDevice,
		"POST /device/retire":                retireDevice,
		"GET /device/report":                 downloadReport,
		"GET /coverage":                      showCoverage,
		"GET /coverage/day":                  showCoverageDay,
		"POST /device/rename":                renameDevice,
		"POST /signals/{id}/rename":          renameSignal,
		"GET /signals/{id}":                  showSignal,
		"GET /signals/{id}/readings.csv":     downloadReadings,
		"GET /messages":                      showMessages,
		"GET /rules":                         showRules,
		"POST /rules":                        showRules,
		"GET /batches":                       showBatches,
		"GET /replays":                       showReplays,
		"POST /previews":                     startPreview,
		"GET /previews/{job}":                showPreview,
		"POST /previews/{job}/start":         startReplay,
		"GET /replays/{id}":                  showReplay,
		"POST /replays/{id}/cancel":          cancelReplay,
		"GET /storage":                       showStorage,
		"GET /acts":                          showActs,
		"GET /alerts":                        showAlerts,
		"POST /silences":                     addSilence,
		"POST /silences/{id}/end":            endSilence,
	} {
		routes.Handle(pattern, needOf(pattern), s.handle(withFrame(page)))
	}
	routes.Handle("GET "+auth.LoginPath, server.Anyone, s.handle(showLogin))
	routes.Handle("POST "+auth.LoginPath, server.Anyone, s.handle(logIn))
	routes.Handle("GET "+auth.SignOnPath, server.Anyone, s.handle(beginSignOn))
	routes.Handle("GET "+auth.CallbackPath, server.Anyone, s.handle(finishSignOn))
	routes.Handle("POST /logout", server.AnyRole, s.handle(logOut))
	routes.Handle("/", server.AnyRole, s.handle(func(*visit) error { return pg.ErrNotFound }))
	routes.Handle("GET /assets/{name}", server.Anyone, http.HandlerFunc(serveAsset))
}

func (s *site) handle(page pageFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if server.CallerOf(r).Name != "" {
			r = r.WithContext(acts.Authenticated(r.Context()))
		}
		ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
		defer cancel()
		v := &visit{site: s, ctx: ctx, links: links{here: r.URL}, response: response{w: w, r: r}}
		v.Caller, v.Now = server.CallerOf(r), time.Now()
		v.obey(s.Config)
		v.setSecurityHeaders()
		err := v.parseForm(w, r)
		if err == nil {
			err = page(v)
		}
		if err != nil && r.Context().Err() == nil {
			showError(v, err)
		}
	}
}
