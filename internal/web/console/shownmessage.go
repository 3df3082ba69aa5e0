package console

import (
	"encoding/json"
	"fmt"

	"reckon/internal/decode"
	"reckon/internal/model"
	"reckon/internal/model/rules"
	"reckon/internal/web/console/payload"
	"reckon/internal/web/console/rulesview"
)

// shownMessage is a message laid out for people.
type shownMessage struct {
	Topic   string
	Payload payload.View
	// Decoded is the payload as its route parses it, where the bytes are not text.
	Decoded *payload.View
	// Cut is nil unless the payload was too long to keep.
	Cut        *model.Cut
	Properties []rulesview.Setting
	// SourceText is an imported row's own text.
	SourceText *payload.View
}

// showMessage gives up to limit bytes of the payload, in a format of package payload.
func showMessage(m model.Message, r rules.Rules, format string, limit int) shownMessage {
	shown := shownMessage{
		Topic: m.Topic, Payload: payload.Show(m.Payload, format, limit), Cut: model.CutOf(m.Payload),
		Properties: listProperties(m.Properties),
	}
	if m.SourceText != "" {
		shown.SourceText = new(payload.Show([]byte(m.SourceText), "text", limit))
	}
	if !shown.Payload.Binary() || shown.Cut != nil {
		return shown
	}
	if decoder, err := decode.Compile(r); err == nil {
		if text := decoder.AsJSON(&m); text != nil {
			shown.Decoded = new(payload.Show(text, "", payload.PageBytes))
		}
	}
	return shown
}

// listProperties names each user property as a route would.
func listProperties(stored model.Properties) (listed []rulesview.Setting) {
	var p model.PropertyList
	if stored == "" {
		return nil
	} else if json.Unmarshal([]byte(stored), &p) != nil {
		return []rulesview.Setting{{Key: "unread", Value: string(stored)}}
	}
	add := func(key, value string) {
		listed = append(listed, rulesview.Setting{Key: payload.Visible([]byte(key)), Value: payload.Visible([]byte(value))})
	}
	for _, pair := range p.User {
		if len(pair) == 2 {
			add("property:"+pair[0], pair[1])
		}
	}
	if p.ContentType != nil {
		add("content type", *p.ContentType)
	}
	if p.PayloadFormat != nil {
		add("payload format", fmt.Sprint(*p.PayloadFormat))
	}
	if p.MessageExpiry != nil {
		add("expires in", fmt.Sprint(*p.MessageExpiry, " s"))
	}
	if p.ResponseTopic != nil {
		add("response topic", *p.ResponseTopic)
	}
	if p.CorrelationData != nil {
		add("correlation data", fmt.Sprintf("% x", p.CorrelationData))
	}
	if p.Raw != nil {
		add("as sent", fmt.Sprintf("% x", p.Raw))
	}
	if p.Unread != nil {
		add("unread", *p.Unread)
	}
	return listed
}
