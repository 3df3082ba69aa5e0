// Package tap listens to a broker without consequences: a throwaway client id, a clean session, nothing published.
package tap

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"reckon/internal/config"
	"reckon/internal/message"
)

const (
	answerTimeout       = 10 * time.Second
	protocol311         = 4
	refusedSubscription = 0x80
	queueLength         = 1000
)

// Tap is one connection to a broker.
type Tap struct {
	url      string
	client   mqtt.Client
	messages chan message.Message
	lost     chan error
	closed   chan struct{}
}

// Open connects and subscribes. It never uses broker.ClientID, which would throw the worker off the
// broker and wipe its queue. The caller must Close the Tap.
func Open(ctx context.Context, broker config.MQTT) (*Tap, error) {
	tls, err := broker.TLS.Load()
	if err != nil {
		return nil, err
	}
	t := &Tap{url: broker.URL, messages: make(chan message.Message, queueLength), lost: make(chan error, 1), closed: make(chan struct{})}
	t.client = mqtt.NewClient(mqtt.NewClientOptions().
		AddBroker(broker.URL).SetTLSConfig(tls).SetUsername(broker.Username).SetPassword(string(broker.Password)).
		SetClientID("reckon-try-" + rand.Text()[:12]). // brokers need only accept 23 bytes
		SetCleanSession(true).SetAutoReconnect(false).SetProtocolVersion(protocol311).SetConnectTimeout(answerTimeout).
		SetLogger(slog.New(slog.DiscardHandler)).
		SetDefaultPublishHandler(t.receive).
		SetConnectionLostHandler(func(_ mqtt.Client, err error) { t.lost <- err }))
	if err := t.connect(ctx); err != nil {
		t.Close()
		return nil, err
	}
	if err := t.subscribe(ctx, broker.Topics); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tap) connect(ctx context.Context) error {
	switch err := await(ctx, t.client.Connect()); {
	case errors.Is(err, packets.ErrorRefusedNotAuthorised), errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword):
		return fmt.Errorf("the broker at %s refused the login; put one in the URL, or in the stream's mqtt settings for this broker", t.url)
	case err != nil:
		return fmt.Errorf("cannot connect to the broker at %s (%w); check the URL, and that the broker runs", t.url, err)
	}
	return nil
}

// subscribe asks for all filters at once: retained messages would fill the queue ahead of a second answer.
func (t *Tap) subscribe(ctx context.Context, filters []string) error {
	wanted := map[string]byte{}
	for _, filter := range filters {
		wanted[filter] = 1
	}
	token := t.client.SubscribeMultiple(wanted, nil)
	if err := await(ctx, token); err != nil {
		return fmt.Errorf("cannot subscribe at %s (%w); check the broker's log", t.url, err)
	}
	if granted, ok := token.(*mqtt.SubscribeToken); ok {
		for filter, code := range granted.Result() {
			if code == refusedSubscription {
				return fmt.Errorf("the broker at %s refused the subscription to %q; choose a filter that this login may read with --topic", t.url, filter)
			}
		}
	}
	return nil
}

func await(ctx context.Context, token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-time.After(answerTimeout):
		return fmt.Errorf("no answer in %s", answerTimeout)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *Tap) receive(_ mqtt.Client, delivery mqtt.Message) {
	m := message.Message{
		Topic: delivery.Topic(), Payload: delivery.Payload(), ArrivedAt: time.Now(),
		QoS: delivery.Qos(), HasQoS: true, Retain: delivery.Retained(),
	}
	select {
	case t.messages <- m:
	case <-t.closed:
	}
}

// Next waits for a message. It fails when ctx ends or the connection is lost.
func (t *Tap) Next(ctx context.Context) (message.Message, error) {
	select {
	case m := <-t.messages:
		return m, nil
	case err := <-t.lost:
		return message.Message{}, fmt.Errorf("lost the connection to %s (%w); check the broker's log", t.url, err)
	case <-ctx.Done():
		return message.Message{}, ctx.Err()
	}
}

// Close disconnects.
func (t *Tap) Close() {
	const graceMillis = 250
	close(t.closed)
	t.client.Disconnect(graceMillis)
}
