package auth

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"reckon/internal/store/access"
)

// The paths at which a browser logs in.
const (
	LoginPath    = "/login"
	SignOnPath   = "/login/sso"
	CallbackPath = "/login/callback"
)

const (
	loginCookie = "reckon_session"
	// loginLife is longer than a shift, so that nobody has to log in twice during one.
	loginLife = 14 * time.Hour
)

// ErrWriter refuses the login of a token that may not read.
var ErrWriter = errors.New("this token may only append messages")

// LogIn gives the browser a cookie in exchange for a token.
func (g *Gate) LogIn(w http.ResponseWriter, r *http.Request, token string) error {
	pass, err := g.checkToken(r, token)
	if err != nil {
		return err
	}
	if !pass.MayRead() {
		return ErrWriter
	}
	return g.openLogin(w, r, pass)
}

func (g *Gate) openLogin(w http.ResponseWriter, r *http.Request, pass Pass) error {
	secret := rand.Text()
	if err := g.keys.LogIn(r.Context(), g.loginHash(secret), pass.Caller, pass.hash, loginLife); err != nil {
		return err
	}
	setCookie(w, r, loginCookie, secret, loginLife)
	g.log.Info("someone logged in to the console", "name", pass.Name, "role", pass.Role, "from", r.RemoteAddr)
	return nil
}

// LogOut ends the login on every worker, so that a copy of the cookie is of no use either.
func (g *Gate) LogOut(w http.ResponseWriter, r *http.Request) error {
	cookie, err := r.Cookie(cookieName(loginCookie, r))
	if err != nil {
		return nil
	}
	setCookie(w, r, loginCookie, "", -time.Second)
	return g.keys.LogOut(r.Context(), g.loginHash(cookie.Value))
}

// loginHash also covers the config that admitted people, so no login holds under another http.token or other roles.
// The config gets no hash of its own, from which a short http.token could be guessed. So a login holds again if the
// config is changed back.
func (g *Gate) loginHash(secret string) []byte {
	admitted := fmt.Sprintf("%q %q", secret, string(g.config.Token))
	if o := g.config.OIDC; o != nil {
		admitted += fmt.Sprintf(" %q %q %q %q", o.Issuer, o.ClientID, o.GroupsClaim, o.Roles)
	}
	return access.Hash(admitted)
}

// setCookie uses SameSite=Lax, so that a link in an alert opens without a new login, and the provider can send the
// browser back. That is safe, since no GET changes a reading, a rule or an alert.
func setCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(name, r), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: isHTTPS(r),
	})
}

// cookieName includes the port, since browsers share cookies between ports, and two installations may share a host.
func cookieName(name string, r *http.Request) string { return name + (&url.URL{Host: r.Host}).Port() }
