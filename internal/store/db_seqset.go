package store

import "github.com/jackc/pgx/v5/pgtype"

// seqRange is the messages from First up to Next.
type seqRange struct{ First, Next int64 }

// seqSet is filled in ascending order. PostgreSQL searches it as a multirange, where the planner
// would weigh every element of an array.
type seqSet []seqRange

func (s *seqSet) add(seq int64) { s.addRange(seq, seq+1) }

func (s *seqSet) addRange(first, next int64) {
	if last := len(*s) - 1; last >= 0 && (*s)[last].Next >= first {
		(*s)[last].Next = next
		return
	}
	*s = append(*s, seqRange{first, next})
}

// bounds returns the smallest range that holds a set which is not empty.
func (s seqSet) bounds() (first, next int64) { return s[0].First, s[len(s)-1].Next }

func (s seqSet) param() pgtype.Multirange[pgtype.Range[int64]] {
	ranges := make(pgtype.Multirange[pgtype.Range[int64]], len(s))
	for i, r := range s {
		ranges[i] = pgtype.Range[int64]{Lower: r.First, LowerType: pgtype.Inclusive, Upper: r.Next, UpperType: pgtype.Exclusive, Valid: true}
	}
	return ranges
}
