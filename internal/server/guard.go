package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guardOrigin lets through only requests that no other site made a browser send.
func guardOrigin(token string, next http.Handler) http.Handler {
	crossOrigin := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch {
		case crossOrigin.Check(r) != nil:
			Fail(w, http.StatusForbidden, "cross_origin", "This request came from another site's page, so it was refused.")
		case token == "" && !isLoopback(r.Host):
			// Any site can point a name of its own at 127.0.0.1, and its pages would then count as ours.
			Fail(w, http.StatusForbidden, "unknown_host", "Without a token, Reckon answers only to localhost. Set http.token to reach it by another name.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// guardToken lets through only requests that carry the token or a login's cookie.
func guardToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case token == "", sameSecret(bearer(r), token), Sessions{token}.admits(r):
			next.ServeHTTP(w, r)
		case wantsLogin(r):
			sendToLogin(w, r)
		default:
			w.Header().Set("WWW-Authenticate", `Bearer realm="reckon"`)
			Fail(w, http.StatusUnauthorized, "unauthorized", "This needs the token from http.token, sent as the header Authorization: Bearer TOKEN.")
		}
	})
}

func bearer(r *http.Request) string {
	scheme, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(credentials)
}

// sameSecret takes the same time however much of the secret is right, and whatever its length.
func sameSecret(given, secret string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

func isLoopback(hostPort string) bool {
	host := strings.ToLower((&url.URL{Host: hostPort}).Hostname())
	address, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && address.IsLoopback()
}
