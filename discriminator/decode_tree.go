package discriminator

import (
	"slices"

	"github.com/assay/assay"
)

// tree hangs each step's candidates under the one that was taken before it. Runs share the nodes that they have in common,
// whose visits add up and whose figures are those of the first run that drew them.
func (d Decoded) tree(problem assay.Problem) *assay.Node {
	root := &assay.Node{Text: problem.Question, Visits: len(d.Runs), Chosen: d.Pick != nil}
	for i, choices := range d.Runs {
		node := root
		for _, choice := range choices {
			parent := node
			for j, c := range choice.Candidates {
				at := slices.IndexFunc(parent.Children, func(child *assay.Node) bool { return child.Text == c.Text })
				if at < 0 {
					at = len(parent.Children)
					parent.Children = append(parent.Children, &assay.Node{Text: c.Text, Figures: c.figures(choice.Rated)})
				}
				if parent.Children[at].Visits += c.Draws; j == choice.Chosen {
					node = parent.Children[at]
				}
			}
			node.Chosen = node.Chosen || d.Pick != nil && d.Pick.Index == i
		}
	}
	return root
}

func (c Candidate) figures(rated bool) []assay.Figure {
	figures := []assay.Figure{{Name: "score", Value: c.Score}}
	if rated {
		figures = append(figures, assay.Figure{Name: "rating", Value: c.Rating})
	}
	return append(figures, assay.Figure{Name: "probability", Value: c.Probability})
}
