// Package releases has only tests. They hold every build to the promise that what a release stored
// opens whole in all later ones.
//
// testdata has a folder for each release:
//
//	migrations.sha256   the migrations that it shipped
//	data.sql            a small database as it wrote it, with work left half done
//	rows.tsv            what the stable views and tables showed of that database
//	cold/               its cold files, if it had any
//
// This writes the folder of a release that is about to be made. Afterwards it never changes.
//
//	go test ./internal/test/releases -record v1.2.0
package releases
