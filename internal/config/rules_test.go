package config

import "testing"

func TestExamplesMustBeMessages(t *testing.T) {
	example := func(settings string) string { return inRoute("topic: a\n        examples: [{" + settings + "}]") }
	assertRefused(t, map[string]string{
		example("payload: '1'"):                              "line 6: streams.plant.routes.0.examples.0.topic is empty",
		example("topic: a"):                                  "needs either payload or payload_base64",
		example("topic: a, payload: '', payload_base64: MQ"): "needs either payload or payload_base64",
		example("topic: a, payload_base64: '*'"):             "is not base64",
		example("topic: a, payload: '1', timestamp: -1"):     "is negative",
	})
}
