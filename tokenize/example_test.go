package tokenize_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/assay/assay/tokenize"
)

func Example() {
	texts := []string{"Ann has 12 apples.", "Ann eats 3 apples.", "Bob has 9 pears."}
	file, err := tokenize.Learn(slices.Values(texts), 300, []string{"<end>"})
	if err != nil {
		log.Fatal(err)
	}
	tokenizer, err := tokenize.Parse(file)
	if err != nil {
		log.Fatal(err)
	}
	text := "Ann has 42 apples.<end>"
	for _, token := range tokenizer.Encode(text) {
		fmt.Printf("%q ", text[token.Start:token.End])
	}
	// Output: "Ann" " has" " " "4" "2" " apples" "." "<end>"
}
