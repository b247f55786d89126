package tasks_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/tasks"
)

// A second solver, which sees only the text.

var (
	number  = regexp.MustCompile(`\d+`)
	sum     = regexp.MustCompile(`\d+ . \d+ = \d+`)
	holding = regexp.MustCompile(`(\w+) (?:has a|a|has|gets) (\w+)`)
)

// factOf returns what a step claims, without its wording.
func factOf(step string) string {
	switch {
	case strings.HasPrefix(step, "The answer is "):
		return strings.TrimSuffix(strings.TrimPrefix(step, "The answer is "), ".")
	case sum.MatchString(step):
		return sum.FindString(step)
	case strings.Contains(step, "heads") || strings.Contains(step, "tails"):
		return fmt.Sprint(strings.Fields(step)[0], flips(step), strings.Contains(step, "heads"))
	}
	held := holding.FindAllStringSubmatch(step, -1)
	return fmt.Sprint(held[0][1:], held[1][1:])
}

func flips(s string) bool { return strings.Contains(s, "flips") || strings.Contains(s, "turns") }

// solveFromText returns the facts of a right solution.
func solveFromText(task tasks.Task, question string) []string {
	sentences := strings.Split(question, ". ")
	start, events, ask := sentences[0], sentences[1:len(sentences)-1], sentences[len(sentences)-1]
	switch task {
	case tasks.CoinFlip:
		return solveCoin(start, events)
	case tasks.ShuffledObjects:
		return solveObjects(start, events, ask)
	default:
		return solveWords(start, events)
	}
}

func solveCoin(start string, events []string) (facts []string) {
	heads := strings.Contains(start, "heads")
	for _, e := range events {
		heads = heads != flips(e)
		facts = append(facts, fmt.Sprint(strings.Fields(e)[0], flips(e), heads))
	}
	return append(facts, map[bool]string{true: "heads", false: "tails"}[heads])
}

func solveObjects(start string, events []string, ask string) (facts []string) {
	holds := map[string]string{}
	for _, m := range holding.FindAllStringSubmatch(start, -1) {
		holds[m[1]] = m[2]
	}
	for _, e := range events {
		a, b := strings.Fields(e)[0], strings.Fields(e)[2]
		holds[a], holds[b] = holds[b], holds[a]
		facts = append(facts, fmt.Sprint([]string{a, holds[a]}, []string{b, holds[b]}))
	}
	return append(facts, holds[strings.Fields(ask)[3]])
}

func solveWords(start string, events []string) (facts []string) {
	n, _ := strconv.Atoi(number.FindString(start))
	for _, e := range events {
		k, _ := strconv.Atoi(number.FindString(e))
		sign, next := "-", n-k
		switch {
		case strings.Contains(e, "more"):
			sign, next = "+", n+k
		case strings.Contains(e, "times"):
			sign, next = "*", n*k
		case strings.Contains(e, "keeps"):
			sign, next = "/", n/k
		}
		facts, n = append(facts, fmt.Sprintf("%d %s %d = %d", n, sign, k, next)), next
	}
	return append(facts, strconv.Itoa(n))
}
