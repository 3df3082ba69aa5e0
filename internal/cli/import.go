package cli

import (
	"bufio"
	"cmp"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reckon/internal/cli/output"
	"reckon/internal/config"
	"reckon/internal/config/settings"
	"reckon/internal/importer"
	"reckon/internal/importer/sheet"
	"reckon/internal/messageline"
	"reckon/internal/model"
	"reckon/internal/pipeline"
)

// importOptions holds the flags of import.
type importOptions struct {
	dryRun, print bool
	allowOverlap  bool
	replaceTimes  bool
	table         sheet.Options
	// tableFlag is one of the flags for CSV that were given, if any.
	tableFlag string
}

func importCommand(a *app) *cobra.Command {
	var o importOptions
	forTables := tableFlags(&o.table)
	forTables.BoolVar(&o.replaceTimes, "replace-times", false,
		"CSV: import a row even if the stream gives its facts the time of the import")
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Append message lines, or a CSV table, to a stream",
		Long: "A table gives one message for each row. The file may be gzipped, and - is stdin.\n" +
			"The whole file is checked first. An interrupted import resumes, the same file twice adds nothing, " +
			"and one that has grown or overlaps another adds what is new.",
		Example: "  reckon import buffer.jsonl.gz\n" +
			"  reckon import logger.csv --topic plant/a/oven --timezone Europe/Zurich --dry-run",
		Args: arguments(1, 1),
	}
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "check the file and say what would be imported, but write nothing")
	cmd.Flags().BoolVar(&o.print, "print", false,
		"print the file as message lines, as for reckon try, and import nothing; needs no server")
	cmd.Flags().BoolVar(&o.allowOverlap, "allow-overlap", false,
		"import an edited copy of an earlier file, although that stores some messages twice")
	cmd.Flags().AddFlagSet(forTables)
	return a.command(cmd, options{withJSON, withSignature, {addFlags: addStreamFlag}}, func() error {
		forTables.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				o.tableFlag = flag.Name
			}
		})
		if min(o.table.HeaderRow, o.table.FirstLine, o.table.LastLine) < 0 {
			return errors.New("--header-row, --first-line and --last-line take a line's number, from 1")
		}
		if o.print {
			return a.printImport(o)
		}
		return a.runImport(o)
	})
}

func tableFlags(o *sheet.Options) *pflag.FlagSet {
	flags := pflag.NewFlagSet("csv", pflag.ContinueOnError)
	flags.StringVar(&o.Topic, "topic", "", "CSV: the `TOPIC` of every row")
	flags.StringVar(&o.Timezone, "timezone", "",
		"CSV: the `ZONE` of times that name none, such as Europe/Zurich or +01:00 (default: the config's)")
	flags.StringVar(&o.Encoding, "encoding", "", "CSV: the character set's `NAME`, such as windows-1252")
	flags.StringVar(&o.Separator, "separator", "", "CSV: the `CHARACTER` between cells, or tab, spaces or aligned")
	flags.StringArrayVar(&o.Decimal, "decimal", nil,
		"CSV: the decimal `MARK`, . or , for all columns, or COLUMN=MARK for one")
	flags.StringVar(&o.Comment, "comment", "", "CSV: leave out the lines that start with this `TEXT`, such as '#'")
	flags.BoolVar(&o.KeepBadRows, "keep-bad-rows", false, "CSV: make a dead letter of an unreadable row, and go on")
	flags.StringVar(&o.DayPerRow, "day-per-row", "",
		"CSV: the `SIGNAL` of a table with a row for each day and a column for each time of day")
	flags.StringVar(&o.Period, "period", "",
		"CSV: the `SIDE` of a period such as 06:00-07:00 to take: start or end, or none if it is an offset")
	flags.IntVar(&o.HeaderRow, "header-row", 0, "CSV: the `LINE` with the columns' names, from 1")
	flags.StringSliceVar(&o.Columns, "columns", nil, "CSV: the columns' `NAMES`, joined by commas, in place of a header's")
	flags.IntVar(&o.FirstLine, "first-line", 0, "CSV: the `LINE` where the data starts")
	flags.IntVar(&o.LastLine, "last-line", 0, "CSV: the `LINE` where the data ends, as above a row of totals")
	flags.BoolVar(&o.ShortRows, "short-rows", false, "CSV: take cells that are missing at the end of a row as empty")
	flags.StringVar(&o.TimeColumn, "time-column", "",
		"CSV: the `COLUMN` with the time, by name or number, or several as in hour,minute, or none")
	flags.StringVar(&o.DateColumn, "date-column", "",
		"CSV: the `COLUMN` with the date, if it stands apart from the time, or several as in year,month,day")
	flags.StringVar(&o.DateOrder, "date-order", "", "CSV: the `ORDER` of day, month and year: dmy, mdy or ymd")
	flags.StringVar(&o.TimeFormat, "time-format", "",
		"CSV: the times' `FORM`: s, ms, us, ns, filetime, excel, or a layout such as '%d.%m.%Y %H:%M'")
	return flags
}

// useSource opens the file, finds out what it holds, and passes that to fn.
func (a *app) useSource(o importOptions, fn func(*importer.Source) error) error {
	file, err := importer.OpenFile(a.ctx, a.args[0], a.stdin)
	if err != nil {
		return err
	}
	defer file.Close()
	progress := output.NewImportProgress(a.stderr)
	defer progress.Clear()
	file.Progress = progress.Begin
	o.table.DefaultZone = a.cfg.Location
	source, err := importer.NewSource(a.ctx, file, o.table, o.tableFlag)
	if err != nil {
		return err
	}
	return fn(source)
}

func (a *app) runImport(o importOptions) error {
	// A reason is optional here, since scripts import files without one.
	if err := (model.Signature{By: a.by, Reason: cmp.Or(a.reason, "none")}).Check(); err != nil {
		return err
	}
	if err := a.openDatabase(); err != nil {
		return err
	}
	if err := a.resolveStream(); err != nil {
		return err
	}
	inForce, err := settings.InForce(a.ctx, a.db, a.cfg)
	if err != nil {
		return err
	}
	target := importer.Target{
		DB: a.db, Stream: a.stream, Layout: pipeline.Layout(inForce.Stream(a.stream)), Rules: a.cfg.Streams[a.stream].Rules,
		By: a.act().Name, Reason: a.reason, AllowOverlap: o.allowOverlap, ReplaceTimes: o.replaceTimes,
	}
	return a.useSource(o, func(source *importer.Source) error {
		plan, err := importer.Check(a.ctx, source, target)
		if err != nil {
			return err
		}
		report := output.NewImportReport(a.args[0], a.stream, source, plan)
		report.DryRun = o.dryRun
		a.out.ImportFindings(report)
		a.warnOfImport(report.Warnings)
		if !o.dryRun {
			result, err := plan.Run(a.ctx)
			if err != nil {
				a.notes.Linef("reckon: %d of %s are in the stream; the same command goes on from there",
					result.Progress.Imported, output.Count(plan.Messages, "message"))
				return err
			}
			if result.Rechecked != nil {
				report = output.NewImportReport(a.args[0], a.stream, source, result.Rechecked)
				a.notes.Linef("reckon: another import added rows of the same times, so the file was checked again")
				a.warnOfImport(result.Rechecked.Warnings)
			}
			report.Complete(result)
		}
		a.out.ImportOutcome(report)
		return nil
	})
}

func (a *app) warnOfImport(warnings []string) {
	for _, warning := range warnings {
		a.notes.Linef("warning: %s", warning)
	}
}

func (a *app) printImport(o importOptions) error {
	if err := a.loadConfig(config.Offline); err != nil {
		return err
	}
	return a.useSource(o, func(source *importer.Source) error {
		if source.Table != nil {
			a.warnOfImport(source.Table.Warnings)
		}
		out := bufio.NewWriter(a.out)
		var line []byte
		err := source.Each(a.ctx, "", func(m *model.Message, _ int) error {
			line = append(messageline.AppendUnarchivedLine(line[:0], m), '\n')
			_, err := out.Write(line)
			return err
		})
		return errors.Join(err, out.Flush())
	})
}
