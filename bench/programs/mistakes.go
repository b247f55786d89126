package main

import (
	"math/rand/v2"
	"slices"
)

// A mistake changes a plan as a model that misread the question might. It may do nothing, or break the program.
type mistake func(p *plan, s int, random *rand.Rand)

var mistakes = []mistake{wrongOperator, wrongOperator, swapOperands, wrongQuantity, wrongQuantity, dropOperand, dropOperand,
	extraOperand, skipStep, stopEarly, extraStep, dropBrackets}

// mistaken returns a copy of a plan with one mistake, or now and then two.
func (p plan) mistaken(random *rand.Rand) plan {
	p.steps = slices.Clone(p.steps)
	for i := range p.steps {
		p.steps[i].formula = slices.Clone(p.steps[i].formula)
	}
	for range 1 + random.IntN(4)/3 {
		choose(mistakes, random)(&p, random.IntN(len(p.steps)), random)
	}
	return p
}

// computes reports whether step s still rests on a calculation, and does not just repeat a number.
func (p plan) computes(s int) bool {
	f := p.steps[s].formula
	return len(f) > 1 || f[0].kind == step && p.computes(f[0].index)
}

func choose[T any](among []T, random *rand.Rand) T { return among[random.IntN(len(among))] }

// somewhere returns the place of a random term of those that are wanted.
func somewhere(formula []term, random *rand.Rand, wanted func(term) bool) (int, bool) {
	for _, i := range random.Perm(len(formula)) {
		if wanted(formula[i]) {
			return i, true
		}
	}
	return 0, false
}

var confusions = map[string][]string{"+": {"-", "-", "*"}, "-": {"+"}, "*": {"/", "+"}, "/": {"*", "*", "-"}}

func isOperator(t term) bool { return t.kind == symbol && confusions[t.text] != nil }
func isOperand(t term) bool  { return t.kind != symbol }

// known returns a quantity that step s could use.
func (p plan) known(s int, random *rand.Rand) term {
	switch i := random.IntN(len(p.givens) + s + 1); {
	case i < len(p.givens):
		return term{kind: given, index: i}
	case i < len(p.givens)+s:
		return term{kind: step, index: i - len(p.givens)}
	default:
		return term{kind: constant, text: decimal(choose(constants, random))}
	}
}

func anyOperator(random *rand.Rand) term {
	return term{text: choose([]string{"+", "-", "*", "/"}, random)}
}

func wrongOperator(p *plan, s int, random *rand.Rand) {
	f := p.steps[s].formula
	if i, ok := somewhere(f, random, isOperator); ok {
		f[i].text = choose(confusions[f[i].text], random)
	}
}

func swapOperands(p *plan, s int, random *rand.Rand) {
	f := p.steps[s].formula
	if i, ok := somewhere(f, random, isOperator); ok && i > 0 && i+1 < len(f) && isOperand(f[i-1]) && isOperand(f[i+1]) {
		f[i-1], f[i+1] = f[i+1], f[i-1]
	}
}

func wrongQuantity(p *plan, s int, random *rand.Rand) {
	if i, ok := somewhere(p.steps[s].formula, random, isOperand); ok {
		p.steps[s].formula[i] = p.known(s, random)
	}
}

func dropOperand(p *plan, s int, random *rand.Rand) {
	f := p.steps[s].formula
	if i, ok := somewhere(f, random, isOperator); ok && i+1 < len(f) && isOperand(f[i+1]) {
		p.steps[s].formula = slices.Delete(f, i, i+2)
	}
}

func extraOperand(p *plan, s int, random *rand.Rand) {
	p.steps[s].formula = append(p.steps[s].formula, anyOperator(random), p.known(s, random))
}

func skipStep(p *plan, s int, random *rand.Rand) {
	if i, ok := somewhere(p.steps[s].formula, random, isOperand); ok {
		p.steps[s].formula = p.steps[s].formula[i : i+1]
	}
}

func stopEarly(p *plan, _ int, _ *rand.Rand) { p.steps = p.steps[:max(1, len(p.steps)-1)] }

func extraStep(p *plan, _ int, random *rand.Rand) {
	last := len(p.steps) - 1
	formula := []term{{kind: step, index: last}, anyOperator(random), p.known(last, random)}
	p.steps = append(p.steps, quantity{words: p.steps[last].words, formula: formula})
}

func dropBrackets(p *plan, s int, _ *rand.Rand) {
	p.steps[s].formula = slices.DeleteFunc(p.steps[s].formula, func(t term) bool { return t.text == "(" || t.text == ")" })
}
