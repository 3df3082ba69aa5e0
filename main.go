// Reckon takes MQTT messages into PostgreSQL and can always answer "is all the data in?".
package main

import (
	"os"

	"reckon/internal/cli"
)

func main() { os.Exit(cli.Main()) }
