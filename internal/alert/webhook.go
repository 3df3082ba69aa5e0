package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"reckon/internal/config"
	"reckon/internal/secreturl"
)

func post(ctx context.Context, hook config.Webhook, n Notice) error {
	body, err := encode(hook.Format, n)
	if err != nil {
		return err
	}
	return call(ctx, http.MethodPost, hook.URL, body)
}

func encode(format string, n Notice) ([]byte, error) {
	switch format {
	case "slack":
		return json.Marshal(slackMessageOf(n))
	case "teams":
		return json.Marshal(teamsMessageOf(n))
	}
	n.Since = n.Since.UTC()
	return json.Marshal(n)
}

// Heartbeat pings a dead man's switch. Its error is safe to log and to store.
func Heartbeat(ctx context.Context, url config.Secret) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	return call(ctx, http.MethodGet, url, nil)
}

// call leaves the answer's body out of its error, since an error page often quotes the URL.
func call(ctx context.Context, method string, url config.Secret, body []byte) error {
	status, _, err := secreturl.Do(ctx, method, string(url), bytes.NewReader(body))
	switch {
	case err != nil:
		return err
	case status >= 300 && status < 400:
		return fmt.Errorf("it answered %d %s; put the address that it redirects to in the config", status, http.StatusText(status))
	case status >= 400:
		return fmt.Errorf("it answered %d %s", status, http.StatusText(status))
	}
	return nil
}
