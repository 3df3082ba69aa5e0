package model

import "fmt"

// RefusedError means that a request cannot be met as it stands, so trying it again is of no use.
type RefusedError struct{ Cause error }

func (e RefusedError) Error() string { return e.Cause.Error() }
func (e RefusedError) Unwrap() error { return e.Cause }

// Refuse is fmt.Errorf for a RefusedError.
func Refuse(format string, args ...any) error { return RefusedError{fmt.Errorf(format, args...)} }
