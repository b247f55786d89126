package model

import (
	"context"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/nn/kernel"
)

// A Lender is a generator in this process, whose network a frozen model may use for its own base.
type Lender interface {
	FS() fs.FS
	Precision() kernel.Precision
	Window() int

	// Prompt returns the ids that it reads before it answers a question.
	Prompt(question string) ([]int32, error)

	// Keep makes it keep the states at some depths beside its keys and values, from now on.
	Keep(depths []int)

	// States returns the kept states of a text's tokens from one on, for each depth. It computes only what it has not kept.
	States(ctx context.Context, ids []int32, from int, depths []int) ([]kernel.Matrix, error)
}

// A Lending is embedded in a generator, which so offers its Lender without a method that programs can see.
type Lending struct{ lender Lender }

// Offer returns the Lending of a lender.
func Offer(l Lender) Lending { return Lending{l} }

func (l Lending) lend() Lender { return l.lender }

// LenderOf returns nil for a generator that is not local.
func LenderOf(g assay.Generator) Lender {
	if local, ok := g.(interface{ lend() Lender }); ok {
		return local.lend()
	}
	return nil
}

// WithGenerator returns a model that takes its base's states from the generator, if that is the same network at the same
// precision. Otherwise it returns m.
func (m *Model) WithGenerator(g assay.Generator) (*Model, error) {
	lender := LenderOf(g)
	if m.Frozen == nil || lender == nil || (lender.Precision() == kernel.Int8) != (m.precision == kernel.Int8) {
		return m, nil
	}
	if digest, err := Digest(lender.FS()); err != nil || digest != m.Frozen.Digest {
		return m, err
	}
	other, err := m.reopen(m.precision, m.Thoughts)
	if err != nil {
		return nil, err
	}
	other.frozen.trunk.lender = lender
	lender.Keep(other.frozen.trunk.depths)
	return other, nil
}

// canBorrow reports whether there is a lender with room for the segments.
func (t *trunk) canBorrow(segments []*segment) bool {
	return t.lender != nil && !slices.ContainsFunc(segments, func(s *segment) bool { return s.depth > t.lender.Window() })
}

// borrow does what compute does, by asking the lender for whole paths at once. Parents must come before their children.
func (t *trunk) borrow(ctx context.Context, segments []*segment, show func(*segment, []kernel.Matrix)) error {
	type loan struct {
		segments []*segment // the deepest first
		from     int
		hidden   []kernel.Matrix
	}
	wanted := map[*segment]bool{}
	for _, s := range segments {
		wanted[s] = true
	}
	var loans []*loan
	group, ctx := errgroup.WithContext(ctx)
	for _, end := range slices.Backward(segments) {
		if !wanted[end] {
			continue
		}
		l, ids := &loan{}, []int32{}
		for s := end; s != nil; s = s.parent {
			if ids = append(idsOf(s.tokens), ids...); wanted[s] {
				l.segments, l.from, wanted[s] = append(l.segments, s), s.depth-len(s.tokens), false
			}
		}
		loans = append(loans, l)
		group.Go(func() (err error) {
			l.hidden, err = t.lender.States(ctx, ids, l.from, t.depths)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	hidden := make([]kernel.Matrix, len(t.depths))
	for _, l := range loans {
		for _, s := range l.segments {
			for i, all := range l.hidden {
				hidden[i] = all.Slice(s.depth-len(s.tokens)-l.from, s.depth-l.from, 0, t.config.Width)
			}
			show(s, hidden)
		}
	}
	return nil
}
