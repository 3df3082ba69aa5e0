package sheet

import (
	"fmt"
	"slices"
	"strings"

	"reckon/internal/importer/cell"
	"reckon/internal/importer/csvfile"
)

// namedMark returns the mark that --decimal gives, or 0.
func namedMark(flag string) (byte, error) {
	switch flag {
	case "":
		return 0, nil
	case ".", "point", "dot":
		return '.', nil
	case ",", "comma":
		return ',', nil
	}
	return 0, fmt.Errorf("--decimal %.20q is not a decimal mark; use --decimal . or --decimal ,", flag)
}

// findMark takes the best evidence that there is: fractions before thousands, and columns of numbers
// before numbers among text.
func findMark(columns []column, separator string) (byte, error) {
	numeric := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !c.mostlyNumbers() })
	for _, evidence := range []struct {
		columns      []column
		point, comma cell.Shape
	}{
		{numeric, cell.Point, cell.Comma},
		{numeric, cell.GroupedPoint, cell.GroupedComma},
		{withAmbiguity(columns), cell.Point, cell.Comma},
	} {
		if mark, err := weigh(firstOf(evidence.columns, evidence.point), firstOf(evidence.columns, evidence.comma)); mark != 0 || err != nil {
			return mark, err
		}
	}
	for _, c := range columns {
		// Where commas part the cells, a point in a bare number is the decimal mark.
		if doubt := c.shapes[cell.Ambiguous]; doubt.count > 0 && (separator != "," || strings.Contains(doubt.text, ",")) {
			return 0, csvfile.Faultf(doubt.line, "%s in column %.60q may have decimals or thousands, and no cell tells which; add --decimal . or --decimal ,",
				doubt.text, c.key)
		}
	}
	if separator != "," && firstOf(columns, cell.Comma).count > 0 && firstOf(columns, cell.Point).count == 0 {
		return ',', nil
	}
	return '.', nil
}

func withAmbiguity(columns []column) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.count(cell.Ambiguous) == 0 })
}

func weigh(point, comma sighting) (byte, error) {
	switch {
	case point.count > 0 && comma.count > 0:
		return 0, csvfile.Faultf(max(point.line, comma.line), "the decimal mark is a point in %s, and a comma in %s; write them alike, "+
			"or add --decimal . or --decimal , to keep the others as text", point, comma)
	case point.count > 0:
		return '.', nil
	case comma.count > 0:
		return ',', nil
	}
	return 0, nil
}

func firstOf(columns []column, shape cell.Shape) (first sighting) {
	for _, c := range columns {
		if seen := c.shapes[shape]; seen.count > 0 && (first.count == 0 || seen.line < first.line) {
			first = seen
		}
	}
	return first
}
