package parquet_test

import (
	"fmt"
	"log"

	"github.com/assay/assay/dataset"
	_ "github.com/assay/assay/dataset/parquet"
)

func Example() {
	records, err := dataset.Load("testdata/layout-pool.parquet", dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, record := range records {
		fmt.Println(record.Question, len(record.Samples))
	}
	// Output:
	// What is 6 x 7? 2
	// Half of 5? 1
}
