// Package schema holds Reckon's SQL migrations. A released migration is never edited.
package schema

import "embed"

// Migrations are the numbered files, in goose's format.
//
//go:embed *.sql
var Migrations embed.FS
