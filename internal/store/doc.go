// Package store is the only place that speaks SQL. Package schema has the tables, and
// docs/concepts.md the words.
//
// [DB] is a pool with transactions. Each job has a small type of its own, reached by a method of DB,
// and its files start with one word. In the order in which a message meets them:
//
//	intake     Lease holds an MQTT session, and commits its messages to landing.
//	log        Log is the sequencer. It moves landed, appended and imported messages into the archive, and cuts batches.
//	results    Results and BatchWriter write a batch's facts and dead letters.
//	devices    When each device was last seen, which BatchWriter notes and Devices reads.
//	problems   Problems groups dead letters by cause, and dismisses them.
//	ledger     Ledger holds what each batch should have given, records its recount, and traces a message.
//	books      Books recounts any window, sums the tallies, and writes losses off. Audit recounts in rotation.
//	replay     Replays rereads a stretch of batches, and swaps the rows that differ.
//	retention  Retention drops the archive's old partitions.
//
// Beside that path:
//
//	reader     The archive by seq, time or topic. The file readings.go does the same for facts.
//	watch      Alerts and their outbox, silences, licences, and who is at work.
//	rules      Every version of each stream's rules.
//	schema     Migrations, TimescaleDB and grants. The file doctor.go reads what may be wrong with them.
//	db         Connections, transactions, errors and COPY.
//
// Three rules hold throughout:
//
//   - Nothing keeps state in a session, such as a named statement, a SET or a session lock, so a
//     transaction pooler does no harm.
//   - A step of a batch or a replay locks its row and acts on the state that it then finds, so a retry is harmless.
//   - The ledger's totals are computed in Go and never read back from the rows, or a recount could not
//     fail. Only a write-off accepts rows as they are.
//
// Hashes and binary encodings are stored, so they never change. Package releases tests that.
package store
