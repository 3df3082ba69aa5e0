// Package broker connects to MQTT brokers, and says in a sentence why it could not.
package broker

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/text/neterr"
)

const (
	connectTimeout = 10 * time.Second
	replyTimeout   = time.Minute
	closeTimeout   = 500 * time.Millisecond
	keepAlive      = 30 * time.Second
)

// Options shape one connection.
type Options struct {
	ClientID string
	// OnMessage gets each message in turn. While it blocks, the broker's answers are not read either.
	OnMessage func(model.Message)
	// WholeLimit, if set, is asked for the longest payload that is not cut, whenever one is past [model.AlwaysWhole].
	WholeLimit func(context.Context) (int, error)
	// Wrap, if set, comes between the socket and the MQTT client. Each write that it gets is one whole packet.
	Wrap func(net.Conn) net.Conn
	// Window is how many messages the broker may send ahead of their acks. Only MQTT 5 can ask for that.
	Window uint16

	// clean wipes the session, and acks each message. Only a Guest may ask for that.
	clean bool
}

// deliver is given a message with all that the broker sent of it.
func (o *Options) deliver(m model.Message) {
	if o.OnMessage != nil {
		m.ArrivedAt, m.HasQoS = time.Now(), true
		o.OnMessage(m)
	}
}

// protocol is what the clients for the two versions of MQTT have in common. Its calls wait for the broker's answer.
type protocol interface {
	// subscribe returns the QoS that was granted, or Refused. With onlyIfNew, it asks for the retained messages only if
	// the session lacked the filter.
	subscribe(ctx context.Context, filter string, qos byte, onlyIfNew bool) (byte, error)
	unsubscribe(ctx context.Context, filter string) error
	publish(ctx context.Context, topic string, payload []byte) error
	disconnect()
}

// Client is one connection. It never reconnects, because an ack belongs to its connection.
type Client struct {
	// SessionPresent says whether the broker still had the session.
	SessionPresent bool
	// SessionExpiry is how long the broker says that it keeps the session of an absent client, or nil if it names no end.
	SessionExpiry *time.Duration

	protocol protocol
	alive    context.Context
	end      context.CancelCauseFunc
}

// Address is the broker's host:port, spelled the same for the usual ways to write it.
func Address(settings config.MQTT) string {
	u, err := url.Parse(settings.URL)
	if err != nil {
		return settings.URL
	}
	if strings.EqualFold(u.Hostname(), "localhost") {
		return net.JoinHostPort("127.0.0.1", u.Port())
	}
	return strings.ToLower(u.Host)
}

// Connect resumes or begins a persistent session, and acks nothing by itself. The connection outlives ctx, and the
// caller closes it. Anything but intake connects through a Guest.
func Connect(ctx context.Context, settings config.MQTT, options Options) (*Client, error) {
	conn, err := dial(ctx, settings)
	if err != nil {
		return nil, err
	}
	open, isMQTT5 := open311, settings.Speaks() == config.MQTT5
	if isMQTT5 {
		open = open5
	}
	conn = newCutter(conn, options.WholeLimit, isMQTT5)
	if options.Wrap != nil {
		conn = options.Wrap(conn)
	}
	c := &Client{}
	c.alive, c.end = context.WithCancelCause(context.Background())
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if c.protocol, err = open(ctx, c, conn, settings, options); err != nil {
		c.end(err)
		_ = conn.Close()
		return nil, err
	}
	return c, nil
}

// Alive returns a context that ends with the connection. Its cause says why.
func (c *Client) Alive() context.Context { return c.alive }

// Close disconnects. It may be called more than once.
func (c *Client) Close() {
	c.end(net.ErrClosed)
	c.protocol.disconnect()
}

// Grants holds the QoS that the broker granted for each filter, or Refused.
type Grants map[string]byte

// Refused is the grant for a subscription that the broker turned down.
const Refused = 0x80

// Subscribe asks for filters at qos. A refusal is no error here: see Grants.
func (c *Client) Subscribe(ctx context.Context, filters []string, qos byte) (Grants, error) {
	return c.subscribe(ctx, filters, qos, false)
}

// Resubscribe is Subscribe for filters that the session should have already. Under MQTT 5, one that it does have brings
// no retained messages.
func (c *Client) Resubscribe(ctx context.Context, filters []string, qos byte) (Grants, error) {
	return c.subscribe(ctx, filters, qos, true)
}

func (c *Client) subscribe(ctx context.Context, filters []string, qos byte, onlyIfNew bool) (Grants, error) {
	grants := Grants{}
	// One request for each filter keeps them in order, and stays within the brokers' limits on a request.
	for _, filter := range filters {
		grant, err := c.protocol.subscribe(ctx, filter, qos, onlyIfNew)
		if err = c.outcome(err); err != nil {
			return nil, fmt.Errorf("the broker did not answer the subscription to %q (%s); check its access rules and its log",
				filter, neterr.Cause(err))
		}
		grants[filter] = grant
	}
	return grants, nil
}

// Unsubscribe takes filters out of the session.
func (c *Client) Unsubscribe(ctx context.Context, filters []string) error {
	for _, filter := range filters {
		if err := c.outcome(c.protocol.unsubscribe(ctx, filter)); err != nil {
			return fmt.Errorf("the broker did not answer the request to leave %q (%s); check its log", filter, neterr.Cause(err))
		}
	}
	return nil
}

// Answers reports whether the broker replies on this connection now. It is for a Guest's connection.
func (c *Client) Answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	// paho has no call for a ping, and leaving a filter that the session lacks changes nothing.
	return c.Unsubscribe(ctx, []string{"$SYS/reckon"}) == nil
}

// Publish sends a message at QoS 0, not retained.
func (c *Client) Publish(ctx context.Context, topic string, payload []byte) error {
	return c.outcome(c.protocol.publish(ctx, topic, payload))
}

// outcome puts the end of the connection first, since that completes the requests on it, some without an error.
func (c *Client) outcome(err error) error { return cmp.Or(context.Cause(c.alive), err) }
