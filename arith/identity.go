package arith

import (
	"slices"
	"strings"

	"github.com/assay/assay/internal/expr"
)

// What the text says before an equation tells what it is for. The last cue counts.
var (
	expanding = anyOf(`expand | expands | expanded | expanding | expansion | distribute | distributing | distributive | foil |
		multiply out | multiplying out | multiplied out | binomial theorem`)
	factoring = anyOf(`factor | factors | factored | factoring | factorise | factorize | factorising | factorizing | factorisation |
		factorization | difference of squares | difference of cubes | sum of cubes`)
	completing = anyOf(`complete the square | completing the square`)
	solving    = anyOf(`solve | solving | set | setting | equate | equating | equation | substitute | substituting | multiply | right side |
		right hand side | sides | given | if | when | where | let | must | need | want | such that | since | because | factor of |
		factors of | cancel`)

	// An equation that is itself what is expanded is followed by the outcome.
	outcome = anyOf(`gives | yields | to get | to obtain | we | , we | leads | results | into | as | becomes | for | when | if | only`)
)

// judgeIdentity faults a claim about polynomials, if the text asserts it for all values and does not set it to be solved.
func (r *reader) judgeIdentity(c *claim) Verdict {
	if c.relation == nearlyEqualTo || c.relation == congruentTo || c.hasDecimals() || r.hasOwnAlgebra(c) ||
		min(len(c.leftTokens), len(c.rightTokens)) < 3 {
		return Unjudged
	}
	left, ok := shapeOf(c.leftTokens, &r.leftTree)
	if !ok || len(left.variables) == 0 {
		return Unjudged
	}
	right, ok := shapeOf(c.rightTokens, &r.rightTree)
	if !ok || !slices.Equal(left.variables, right.variables) ||
		r.calculator.Compare(left.tree, right.tree) != expr.Different || !r.assertsIdentity(c, left, right) {
		return Unjudged
	}
	if c.fault, ok = r.counterexample(c, left, right); !ok {
		return Unjudged
	}
	return Wrong
}

// hasOwnAlgebra reports whether the letters may be residues, vectors or roots of unity, which have rules of their own.
func (r *reader) hasOwnAlgebra(c *claim) bool {
	return r.setting.moduli[0] > 0 || containsAny(r.text[c.left.from:c.right.to], `\mathbf`, `\bold`, `\bm`, "omega", "ω", "zeta")
}

func (r *reader) assertsIdentity(c *claim, left, right shape) bool {
	alike, single, chained := r.growAlike(left, right), len(left.variables) == 1, c.start < c.left.from
	expands := left.bracketed && !right.bracketed && right.isSum
	factors := left.isSum && !left.bracketed && right.bracketed
	switch {
	case !alike && (left.degree != right.degree || left.degree == 1), r.isWorkedOn(c):
		return false
	case (chained || c.relation == rewrittenAs) && r.calculator.Proportional(left.tree, right.tree) != 0:
		return false // a factor may be dropped on the way to "= 0"
	case c.implied:
		return single && alike && left.degree > 1 && (factors && !right.isSum || expands && !left.isSum)
	case c.relation == rewrittenAs:
		return true
	}
	switch cue := r.lastCue(c); {
	case cue == &expanding && (chained || expands), cue == &factoring && (chained || factors && !right.isSum),
		cue == &completing && (chained || factors):
		return true
	case !chained:
		return false
	}
	// With no cue, a later link of a chain is an identity only if it looks like a rewriting.
	collects := len(c.rightTokens)+2 <= len(c.leftTokens)
	return (expands || factors || collects) && (single && !factors || alike && (single || !right.bracketed))
}

// lastCue returns the phrases of which one comes last in the sentence that leads to a claim, or nil.
func (r *reader) lastCue(c *claim) *phrases {
	switch tail := r.tail(c.right.to); {
	case outcome.start(tail):
		return nil
	case hasAnyPrefix(tail, " after expanding ", " by expanding "):
		return &expanding
	}
	lead := gist(r.text[max(0, c.start-leadLength):c.start])
	lead = lead[strings.LastIndexByte(strings.TrimRight(lead, " .#"), '.')+1:]
	for ; len(lead) > 1; lead = lead[:len(lead)-1] {
		for _, cue := range [...]*phrases{&solving, &expanding, &factoring, &completing} {
			if lead[len(lead)-1] == ' ' && cue.end(lead) {
				return cue
			}
		}
	}
	return nil
}

// isWorkedOn reports whether the right side comes again as that of the next equation, as it does when one is solved.
func (r *reader) isWorkedOn(c *claim) bool {
	after := r.text[c.right.to:min(len(r.text), c.right.to+tailLength)]
	_, next, _ := strings.Cut(after, "=")
	return strings.HasPrefix(strings.TrimSpace(next), r.text[c.right.from:c.right.to])
}

// impliedIdentity returns the factoring or expansion that the equality at an index asserts with the one before it,
// as "(x - 2)(x - 3) = 0" does after "x^2 - 5x + 6 = 0".
func (r *reader) impliedIdentity(i int) (*equality, bool) {
	if !r.equatesToZero(i) || !r.equatesToZero(i-1) {
		return nil, false
	}
	first, second := &r.survey.equalities[i-1], &r.survey.equalities[i]
	if first.right.to > second.left.from || second.left.to-first.left.from > maxFormula || r.calculator.Fuel < 0 {
		return nil, false
	}
	between := gist(r.text[first.right.to:second.left.from])
	named := factoring.within(between) || expanding.within(between)
	follows := strings.Trim(between, " .,") == "" || named && !strings.Contains(between, "#")
	if !follows || r.equatesToZero(i-2) && r.mayRewrite(r.survey.equalities[i-2].left, second.left) {
		return nil, false
	}
	return &equality{left: first.left, right: second.left, sign: first.sign, relation: rewrittenAs, start: first.start, implied: true}, true
}

func (r *reader) equatesToZero(i int) bool {
	if i < 0 {
		return false
	}
	q := &r.survey.equalities[i]
	return q.relation == equalTo && q.start == q.left.from && !q.left.partial && !q.right.partial && r.text[q.right.from:q.right.to] == "0"
}

// mayRewrite reports whether two formulas are the same but for a factor, as when two equations are worked side by side.
func (r *reader) mayRewrite(a, b formula) bool {
	first, err := expr.Parse(r.text[a.from:min(a.to, a.from+maxFormula)])
	second, errToo := expr.Parse(r.text[b.from:b.to])
	return err != nil || errToo != nil || r.calculator.Proportional(first, second) != 0
}

// counterexample words the fault of an identity, with small values at which its sides differ.
func (r *reader) counterexample(c *claim, left, right shape) (string, bool) {
	for first := range int64(4) {
		values, where := map[string]expr.Rat{}, []string(nil)
		for i, name := range left.variables {
			values[name] = expr.Int(1 + first + int64(i)*(1+first))
			where = append(where, name+" = "+values[name].String())
		}
		x, err := r.valueAt(left.tree, values)
		y, errToo := r.valueAt(right.tree, values)
		if err == nil && errToo == nil && !x.Equal(y) {
			return r.quote(c.left) + " is not " + r.quote(c.right) + ": at " + strings.Join(where, ", ") +
				" they are " + describeValue(x) + " and " + describeValue(y), true
		}
	}
	return "", false
}
