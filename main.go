// Reckon takes MQTT messages into PostgreSQL and can always answer "is all the data in?".
package main

import (
	"os"
	"runtime/debug"

	"reckon/internal/cli"
)

func main() {
	// Most of the heap is batches, which hold few pointers. Collecting sooner costs little and saves a quarter of the memory.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	os.Exit(cli.Main())
}
