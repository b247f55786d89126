package align_test

import (
	"context"
	"fmt"

	"github.com/assay/assay/align"
)

func Example() {
	sample := []string{"There are 3 * 4 = 12 pens.", "Doubling them makes 12 * 2 = 24."}
	reference := []string{"Ann has 3 * 4 = 12 pens.", "She loses 5 and keeps 7.", "Doubling them makes 7 * 2 = 14."}
	alignment, err := align.Steps(context.Background(), sample, reference, align.Settings{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, column := range alignment.Columns {
		switch {
		case column.Sample == align.None:
			fmt.Println("missing:", reference[column.Reference])
		case column.Reference == align.None:
			fmt.Println("extra:", sample[column.Sample])
		default:
			fmt.Println(sample[column.Sample], "|", reference[column.Reference])
		}
	}
	// Output:
	// There are 3 * 4 = 12 pens. | Ann has 3 * 4 = 12 pens.
	// missing: She loses 5 and keeps 7.
	// Doubling them makes 12 * 2 = 24. | Doubling them makes 7 * 2 = 14.
}
