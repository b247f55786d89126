package evidence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/answer"
)

// describeOutcome says what sort of answer a finished solution gives, if any, and whether that can be the one asked for.
func (r *review) describeOutcome(v *vector, l *ledger, lastStep, final string) {
	v.flag(breaksOff, endsInMidAir(lastStep, l.passage))
	v.flag(answerRevised, len(r.stated) == 2 && !r.stated[0].Equal(r.stated[1]))
	switch {
	case final == "":
		v.flag(noAnswer, true)
	case v[answerMissing] == 0: // it is a number
	case len(final) == 1 && 'A' <= final[0] && final[0] <= lastOption:
		v.flag(answerIsOption, true)
		r.describeOption(v, l, final)
	case !strings.ContainsFunc(final, isMathematical):
		v.flag(answerIsWords, true)
		v.flag(wordsForNumber, l.asksNumber())
	default:
		v.flag(answerIsFormula, true)
	}
	if outcome := l.exercise.try(final); outcome != untried {
		v.flag(exerciseSolved+feature(outcome-exact), true)
	}
}

const lastOption = 'J'

func isMathematical(r rune) bool {
	return unicode.IsNumber(r) || strings.ContainsRune(`\=+^π√∞`, r)
}

// describeOption compares the chosen option with the last number of the working.
func (r *review) describeOption(v *vector, l *ledger, chosen string) {
	judge, last := l.options, r.last.String()
	if judge.Equal(chosen, last) {
		v.flag(optionWorkedOut, true)
		return
	}
	for letter := 'A'; letter <= lastOption; letter++ {
		if string(letter) != chosen && judge.Equal(string(letter), last) {
			v.flag(otherOptionWorkedOut, true)
			return
		}
	}
}

// optionJudge holds a result to be an option's value even if one of them is rounded.
func optionJudge(question string) answer.Judge {
	return answer.Judge{RelativeTolerance: 0.005}.For(question)
}

// endsInMidAir reports whether a text stops where no sentence or formula can.
func endsInMidAir(text string, p passage) bool {
	if text == "" {
		return false
	}
	if strings.IndexByte(`=+-/,:;([{\`, text[len(text)-1]) >= 0 {
		return !strings.HasSuffix(text, "--")
	}
	if strings.HasSuffix(text, " *") || strings.Count(text, "{") > strings.Count(text, "}") {
		return true
	}
	return len(p) > 1 && p[len(p)-1].end == len(text) && p[len(p)-1].sense.has(unfinishing)
}

// asksNumber reports whether only a number can answer the question.
func (q *Question) asksNumber() bool {
	return q.exercise.left != nil ||
		q.ask.unit != 0 && q.ask.sense.has(measuring) && slices.ContainsFunc(q.givens, func(g given) bool { return !g.optional })
}
