package prompt

import (
	"regexp"

	"github.com/assay/assay"
)

var annotation = regexp.MustCompile(`<<[^>]*>>`)

// StepByStep returns the prompt that generators use by default. With calculator set, its sums call the calculator.
func StepByStep(calculator bool) assay.Prompt {
	p := assay.Prompt{
		Instruction: `Solve the problem step by step, one step a line. End with a line "The answer is ...".`,
		Examples: []assay.Example{{
			Question: "A shelf holds 14 jars. Mina takes 5 of them away and later puts 8 new ones on it. " +
				"How many jars are on the shelf now?",
			Solution: "After taking 5 away there are 14 - 5 = <<14-5=9>>9 jars.\n" +
				"With the new ones there are 9 + 8 = <<9+8=17>>17 jars.\nThe answer is 17.",
		}, {
			Question: "Omar picked 36 plums and 11 pears. He shared the plums equally among 4 baskets. " +
				"How many plums are in each basket?",
			Solution: "Each basket has 36 / 4 = <<36/4=9>>9 plums.\nThe answer is 9.",
		}, {
			Question: "A ticket costs $7. Lena buys 3 tickets and pays with $50. How much change does she get?",
			Solution: "The tickets cost 3 * 7 = <<3*7=21>>21 dollars.\n" +
				"Her change is 50 - 21 = <<50-21=29>>29 dollars.\nThe answer is 29.",
		}, {
			Question: "A farm has 45 hens, 12 ducks and 22 geese. How many more hens than geese does it have?",
			Solution: "It has 45 - 22 = <<45-22=23>>23 more hens than geese.\nThe answer is 23.",
		}},
	}
	if !calculator {
		for i, example := range p.Examples {
			p.Examples[i].Solution = annotation.ReplaceAllString(example.Solution, "")
		}
	}
	return p
}
