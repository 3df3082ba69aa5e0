package rules

// Example is a message with the result that `reckon check` expects of it.
type Example struct {
	Topic         string `json:"topic"`
	Payload       string `json:"payload,omitempty"`
	PayloadBase64 string `json:"payload_base64,omitempty"`
}
