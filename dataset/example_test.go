package dataset_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/assay/assay/dataset"
)

func ExampleRead() {
	const table = `problem,response,answer
What is 6 x 7?,Six sevens make 42.,42
What is 6 x 7?,The answer is 48.,42
`
	records, err := dataset.Read(strings.NewReader(table), "sums.csv", dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, sample := range records[0].Samples {
		fmt.Println(sample.Label, sample.Text)
	}
	// Output:
	// right Six sevens make 42.
	// wrong The answer is 48.
}

func ExampleWriter_WriteEntry() {
	rows := strings.NewReader(`{"task": "Is 2 < 3?", "response": "Yes.", "model": "tiny"}`)
	options := dataset.Options{Fields: map[string]string{"question": "task"}}
	writer := dataset.NewWriter(os.Stdout)
	for entry, err := range dataset.Stream(rows, "rows.jsonl", options) {
		if err != nil {
			log.Fatal(err)
		}
		var toSamples [][]dataset.Field
		for _, sample := range entry.Record.Samples {
			toSamples = append(toSamples, []dataset.Field{{Name: "length", Value: len(sample.Text)}})
		}
		if err := writer.WriteEntry(entry, nil, toSamples); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// {"question":"Is 2 < 3?","model":"tiny","samples":[{"text":"Yes.","length":4}]}
}
