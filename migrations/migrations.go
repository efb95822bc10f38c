// Package migrations holds the database's schema as forward-only SQL. A file is
// never edited once it is released.
package migrations

import "embed"

// Files are the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS
