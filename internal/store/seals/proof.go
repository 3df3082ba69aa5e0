package seals

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"reckon/internal/store/pg"
)

// Proof is the part of the log that matters to a span of time, with the hashes of the tree as they follow from it.
type Proof struct {
	// Head is the seal that the stored hashes give, which is what `reckon seal` prints.
	Head Seal
	// Trees holds the hash of the log at each size that was asked for and that it has reached.
	Trees map[int64]tlog.Hash
	// Damaged lists the entries that are gone or do not meet their own hash.
	Damaged []int64
	Acts    []Entry
	// Leaves holds, for each stream, what it takes to read its entries again. All streams' would not fit in memory.
	Leaves map[string][]Leaf

	span   Span
	blocks []tlog.Hash
}

// Leaf names an entry that a proof has seen.
type Leaf struct {
	position int64
	hash     tlog.Hash
}

// Prove reads every entry that is about the span or about no time, and hashes its way up from them. If the result for a
// size is that of a kept seal, then these are all such entries below that size, unchanged.
func Prove(ctx context.Context, q pg.Querier, span Span, sizes []int64) (*Proof, error) {
	head, err := Head(ctx, q)
	p := &Proof{Head: head, Trees: map[int64]tlog.Hash{}, Leaves: map[string][]Leaf{}, span: span}
	sizes = append(slices.Clone(sizes), head.Entries)
	for first := int64(0); err == nil && first < head.Entries; first += blockSize {
		err = p.readBlock(ctx, q, first, slices.DeleteFunc(slices.Clone(sizes), func(size int64) bool {
			return size <= first || size > min(first+blockSize, head.Entries)
		}))
		// A row that was put far past the end by hand must not keep this going for ever.
		if len(p.Damaged) >= blockSize {
			break
		}
	}
	return p, err
}

// readBlock takes the sizes that end in this block. Its index is then younger than a seal, and is not trusted.
func (p *Proof) readBlock(ctx context.Context, q pg.Querier, first int64, sizes []int64) error {
	next := min(first+blockSize, p.Head.Entries)
	var wanted []int64
	var index []logRow
	var err error
	if len(sizes) == 0 {
		if index, err = readRows(ctx, q, `position = $1`, next-1); err != nil {
			return err
		}
	}
	if len(index) == 1 {
		if e := index[0].entry(); e.Kind == kindIndex && len(e.Hours.Within(p.span)) == 0 {
			outside := func(position int64) bool { return position < first || position >= next-1 }
			wanted = append(slices.DeleteFunc(e.Timeless, outside), next-1)
		}
	}
	if wanted == nil {
		for position := first; position < next; position++ {
			wanted = append(wanted, position)
		}
	}
	// The index is not read twice, or the one that is hashed could be another than the one that was followed.
	rows, err := readRows(ctx, q, `position = ANY ($1)`, wanted[:len(wanted)-len(index)])
	if err != nil {
		return err
	}
	tree := blockTree{known: map[int64]tlog.Hash{}, above: p.blocks, stored: storedHashes{ctx, q, map[int64][]byte{}}}
	for _, row := range append(rows, index...) {
		tree.known[row.Position] = p.take(row)
	}
	for _, position := range wanted {
		if _, found := tree.known[position]; !found {
			p.Damaged, tree.known[position] = append(p.Damaged, position), tlog.Hash{}
		}
	}
	tree.positions = slices.Sorted(slices.Values(wanted))
	if next == first+blockSize {
		hashes, err := tree.ReadHashes([]int64{tlog.StoredHashIndex(blockLevel, first/blockSize)})
		if err != nil {
			return err
		}
		p.blocks = append(p.blocks, hashes[0])
		tree.above = p.blocks
	}
	for _, size := range sizes {
		if p.Trees[size], err = tlog.TreeHash(size, tree); err != nil {
			return err
		}
	}
	return nil
}

func (p *Proof) take(row logRow) tlog.Hash {
	hash, e := tlog.RecordHash(row.Body), row.entry()
	if !bytes.HasPrefix(row.Hashes, hash[:]) || e.Kind == "" {
		p.Damaged = append(p.Damaged, row.Position)
	}
	if e.Act != nil {
		p.Acts = append(p.Acts, e)
	} else if e.Stream != "" && (e.isTimeless() || len(e.Touches().Within(p.span)) > 0) {
		p.Leaves[e.Stream] = append(p.Leaves[e.Stream], Leaf{row.Position, hash})
	}
	return hash
}

// Entries returns those of one stream, in order.
func (p *Proof) Entries(ctx context.Context, q pg.Querier, stream string) (entries []Entry, err error) {
	for leaves := range slices.Chunk(p.Leaves[stream], 4*blockSize) {
		positions := make([]int64, len(leaves))
		for i, leaf := range leaves {
			positions[i] = leaf.position
		}
		rows, err := readRows(ctx, q, `position = ANY ($1)`, positions)
		if err != nil {
			return nil, err
		}
		for i, leaf := range leaves {
			if i >= len(rows) || tlog.RecordHash(rows[i].Body) != leaf.hash {
				return nil, fmt.Errorf("entry %d of reckon.seal_log changed while it was verified; try again", leaf.position)
			}
			entries = append(entries, rows[i].entry())
		}
	}
	return entries, nil
}

// blockTree computes each hash of the tree from the entries that were read. It takes a stored hash only for a subtree
// that has none of them.
type blockTree struct {
	known     map[int64]tlog.Hash
	positions []int64
	// above holds the hashes of the blocks so far.
	above  []tlog.Hash
	stored storedHashes
}

func (t blockTree) ReadHashes(indexes []int64) (hashes []tlog.Hash, err error) {
	var unknown []int64
	for _, index := range indexes {
		level, n := tlog.SplitStoredHashIndex(index)
		t.node(level, n, func(index int64) tlog.Hash { unknown = append(unknown, index); return tlog.Hash{} })
	}
	stored, err := t.stored.ReadHashes(unknown)
	if err != nil {
		return nil, err
	}
	for _, index := range indexes {
		level, n := tlog.SplitStoredHashIndex(index)
		hashes = append(hashes, t.node(level, n, func(int64) (next tlog.Hash) {
			next, stored = stored[0], stored[1:]
			return next
		}))
	}
	return hashes, nil
}

func (t blockTree) node(level int, n int64, stored func(index int64) tlog.Hash) tlog.Hash {
	if level == blockLevel && n < int64(len(t.above)) {
		return t.above[n]
	}
	if level <= blockLevel {
		if i, _ := slices.BinarySearch(t.positions, n<<level); i == len(t.positions) || t.positions[i]>>level != n {
			return stored(tlog.StoredHashIndex(level, n))
		}
	}
	if level == 0 {
		return t.known[n]
	}
	return tlog.NodeHash(t.node(level-1, 2*n, stored), t.node(level-1, 2*n+1, stored))
}
