package cli

import (
	"io"
	"os"

	"golang.org/x/term"
)

func writesToTerminal(w io.Writer) bool {
	file, _ := w.(*os.File)
	return isTerminal(file)
}

func readsFromTerminal(r io.Reader) bool {
	file, _ := r.(*os.File)
	return isTerminal(file)
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }
