package config

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// maxMQTTText is the protocol's limit for a topic filter or a client id.
const maxMQTTText = 65535

type brokerScheme struct {
	port      string
	encrypted bool
}

var brokerSchemes = map[string]brokerScheme{
	"tcp": {"1883", false}, "mqtt": {"1883", false}, "ws": {"80", false},
	"ssl": {"8883", true}, "tls": {"8883", true}, "mqtts": {"8883", true}, "wss": {"443", true},
}

// SetURL sets the broker. It adds the scheme's usual port, and moves a login to Username and Password.
// The error continues a sentence that starts with the setting's name, and does not quote the URL.
func (m *MQTT) SetURL(text string) error {
	u, err := url.Parse(text)
	if strings.Contains(text, "@") && (err != nil || u.User == nil && u.Host != "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@")) {
		return errors.New("has a login that cannot be read; percent-encode its special characters, or use the username and password settings")
	}
	if err != nil || u.Hostname() == "" || brokerSchemes[u.Scheme].port == "" {
		return errors.New("must be a URL such as tcp://localhost:1883, starting with tcp://, ssl://, ws:// or wss://")
	}
	u.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), brokerSchemes[u.Scheme].port))
	if !isHostPort(u.Host) {
		return errors.New("has a port above 65535; correct it")
	}
	if u.User != nil {
		m.Username = u.User.Username()
		if password, has := u.User.Password(); has {
			m.Password = Secret(password)
		}
		u.User = nil
	}
	m.URL = u.String()
	return nil
}

func (v validator) mqtt(stream string, m *MQTT, at path) error {
	if m == nil {
		return nil
	}
	m.ClientID = cmp.Or(m.ClientID, "reckon-"+stream)
	return cmp.Or(
		v.brokerURL(m, at),
		v.require(len(m.ClientID) <= maxMQTTText, at.to("client_id"), "is above 65,535 bytes; shorten it"),
		v.tls(m.TLS, at.to("tls")),
		v.topics(m.Topics, at.to("topics")),
	)
}

func (v validator) brokerURL(m *MQTT, at path) error {
	username, password := m.Username, m.Password
	if err := m.SetURL(m.URL); err != nil {
		return v.require(false, at.to("url"), err.Error())
	}
	scheme, _, _ := strings.Cut(m.URL, ":")
	oneLogin := (username == "" || username == m.Username) && (password == "" || password == m.Password)
	return cmp.Or(
		v.require(oneLogin, at.to("url"), "has a login that differs from username and password; keep one of them"),
		v.require(m.Password == "" || m.Username != "", at.to("username"), "is missing; MQTT sends a password only with a name"),
		v.require(m.TLS == nil || brokerSchemes[scheme].encrypted, at.to("tls"), "is set, but the url is not encrypted; start it with ssl:// or wss://"),
	)
}

func (v validator) topics(filters []string, at path) error {
	if len(filters) == 0 {
		return v.fault(at, `is missing or empty; list the filters to subscribe to, in quotes, such as ["plant/#"]`)
	}
	for i, filter := range filters {
		filterAt := at.to(strconv.Itoa(i))
		if err := CheckFilter(filter); err != nil {
			if err := v.require(false, filterAt, err.Error()); err != nil {
				return err
			}
			continue
		}
		for _, earlier := range filters[:i] {
			if earlier != "" && overlap(earlier, filter) {
				return v.fault(filterAt, "is %.80q, which overlaps %.80q, so the broker may send a message twice; keep the wider one, or make them distinct", filter, earlier)
			}
		}
	}
	return nil
}

// CheckFilter says why Reckon cannot subscribe to a filter, continuing a sentence that starts with its name.
func CheckFilter(filter string) error {
	levels := strings.Split(filter, "/")
	switch {
	case filter == "" || len(filter) > maxMQTTText || strings.Contains(filter, "\x00"):
		return errors.New(`must be a topic filter of up to 65,535 bytes, such as "plant/#"`)
	case levels[0] == "$share" || levels[0] == "$queue":
		return errors.New("is a shared subscription, which deals one device's messages out of order; split the topics between streams instead")
	}
	for i, level := range levels {
		switch {
		case strings.ContainsAny(level, "+#") && len(level) > 1, level == "#" && i < len(levels)-1:
			return errors.New(`has a misplaced wildcard; + stands for one whole level, and # for the rest, as in "plant/+/oven/#"`)
		case strings.HasPrefix(level, "{") && strings.HasSuffix(level, "}"):
			return errors.New("has a {name}, which only routes understand; subscribe with + or #")
		}
	}
	return nil
}

// overlap reports whether some topic matches both filters.
func overlap(a, b string) bool {
	if strings.HasPrefix(a, "$") != strings.HasPrefix(b, "$") {
		return false // a wildcard never matches a leading $
	}
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	if len(as) > len(bs) {
		as, bs = bs, as
	}
	for i := range as {
		if as[i] == "#" || bs[i] == "#" {
			return true
		}
		if as[i] != bs[i] && as[i] != "+" && bs[i] != "+" {
			return false
		}
	}
	return len(as) == len(bs) || bs[len(as)] == "#"
}

// clientIDs refuses two streams that would throw each other off their broker.
func (v validator) clientIDs() error {
	type session struct{ host, clientID string }
	owners := map[session]string{}
	for _, name := range v.StreamNames() {
		m := v.Streams[name].MQTT
		if m == nil {
			continue
		}
		u, err := url.Parse(m.URL)
		if err != nil || u.Host == "" {
			continue
		}
		key := session{strings.Replace(strings.ToLower(u.Host), "localhost:", "127.0.0.1:", 1), m.ClientID}
		if other, taken := owners[key]; taken {
			return v.fault(path{"streams", name, "mqtt", "client_id"}, "is also that of stream %s on the same broker, so each would disconnect the other; give each its own", other)
		}
		owners[key] = name
	}
	return nil
}
