package solve

import (
	"slices"
	"strings"

	"github.com/assay/assay"
)

// treeOf lays the attempts out line by line, so that they branch where they first differ.
func treeOf(problem assay.Problem, o assay.Outcome) *assay.Node {
	root := &assay.Node{Text: problem.Question, Visits: len(o.Attempts), Chosen: o.Pick != nil}
	for i, a := range o.Attempts {
		node := root
		for _, line := range lines(a.Text) {
			at := slices.IndexFunc(node.Children, func(child *assay.Node) bool { return child.Text == line })
			if at < 0 {
				at, node.Children = len(node.Children), append(node.Children, &assay.Node{Text: line})
			}
			node = node.Children[at]
			node.Visits++
			node.Chosen = node.Chosen || o.Pick != nil && o.Pick.Index == i
		}
		if a.Score != nil {
			node.Figures = []assay.Figure{{Name: "score", Value: a.Score.Value}}
		}
	}
	return root
}

// lines cuts a text after each line break, but leaves blank lines with the line before. It returns at least one piece.
func lines(text string) []string {
	pieces := []string{""}
	for line := range strings.Lines(text) {
		if last := &pieces[len(pieces)-1]; strings.TrimSpace(line) == "" || strings.TrimSpace(*last) == "" {
			*last += line
		} else {
			pieces = append(pieces, line)
		}
	}
	return pieces
}
