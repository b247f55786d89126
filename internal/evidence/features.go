package evidence

import "math"

// An event is something that a step may do. Each gives two features: its count in the step, and in the prefix.
type event uint8

const (
	derivation     event = iota // a new value, calculated or inferred
	wrongEquation               // holds on no usual reading
	rounding                    // holds only once rounded, or a result is rounded afterwards
	inference                   // stated without a calculation, and one operation away from known numbers
	invention                   // stated without a calculation, and not derivable
	inventedInput               // such a number is computed with
	constantInput               // common knowledge is computed with
	firstUse                    // of a number of the question
	givenReuse                  // more often than the question states it
	resultReuse                 // a result is computed with again
	fractionalPart              // a result is not whole, although it counts things
	endlessDecimal              // a result has more than two decimals
	notPositive                 // a result is negative or zero
	exactDivision               // a division comes out whole, which a wrong path seldom manages
	circle                      // a result is a number that it was worked out from
	doubleCount                 // a sum takes in the same quantity twice
	cueClash                    // "3 times" is added, or "3 more" multiplied
	wrongWay                    // a comparison is applied in the direction that its words do not suggest
	unlikeUnits                 // hours are added to dollars
	nounClash                   // a number counts something else than it did
	hedge                       // "assume", "however", "cannot"
	eventCount
)

// A feature is a place in a vector.
type feature int

const (
	inStep   feature = 0                   // plus an event
	inPrefix feature = feature(eventCount) // plus an event
)

const (
	// The question.
	questionSize feature = 2*feature(eventCount) + iota
	questionHasDecimals
	asksCount
	asksMoney
	asksMeasure

	// The step, besides its events.
	stepStatesAnswer
	stepRepeats
	stepOnTopic
	stepContinues
	stepIsTainted

	// The prefix, besides its events.
	prefixHasAlgebra
	prefixUsedShare
	prefixLooseEnds
	prefixAdditions
	prefixSubtractions
	prefixProducts
	prefixDivisions
	prefixWorkPerGiven

	// The answer. From here on, all are zero except at a finished solution's last step.
	finished
	answerMissing
	answerNotPositive
	answerSplitsThings
	answerInCents
	answerFractional
	answerEndless
	answerRounded
	answerIsGiven
	answerIsLastResult
	answerIsIntermediate
	answerUnsupported
	answerInferred
	answerTainted
	answerOverLargest
	answerUnderSmallest
	answerSize
	answerIsRound

	// How the answer fits what is asked.
	askedOperation
	otherOperation
	askedUnit
	answerOnTopic
	betterCandidate
	askedWordsMissed
	questionWordsCovered
	conversionMissed
	endsBySubtracting
	endsByScaling
	endsByDividing

	// What reaches the answer.
	depth
	givensReached
	allGivensReached
	resultsReached
	deadEnds
	unreached
	unusedDigits
	unusedWords
	unusedMultipliers
	unusedShares
	unusedComparisons
	unusedOnTopic
	unusedOffTopic
	unusedInAsking
	unusedLikeUsed
	unusedTwins
	unmentioned
	sentencesSkipped

	featureCount
)

// A vector holds features of order 1.
type vector [Features]float32

const limit = 4 // no feature is larger, whatever the text

func (v *vector) set(f feature, x float64) {
	if !math.IsNaN(x) {
		v[f] = float32(max(-limit, min(x, limit)))
	}
}

func (v *vector) flag(f feature, on bool) {
	if on {
		v[f] = 1
	}
}

func (v *vector) count(f feature, n int) {
	if n > 0 {
		v.set(f, math.Log1p(float64(n)))
	}
}

func (v *vector) share(f feature, part, whole int) {
	if whole > 0 {
		v.set(f, float64(part)/float64(whole))
	}
}
