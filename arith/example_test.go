package arith_test

import (
	"fmt"

	"github.com/assay/assay/arith"
)

func ExampleCheck() {
	for _, c := range arith.Check(`She has 16 - 3 - 4 = 8 eggs, and \frac{10}{3} \approx 3.3 boxes.`, false) {
		fmt.Printf("%s %q\n", c.Verdict, c.Fault)
	}
	// Output:
	// wrong "16 - 3 - 4 is 9, not 8"
	// rounded ""
}

func ExampleTrace() {
	trace := arith.NewTrace("A coat costs $80, less 25%. The shop has 9 of them. What does it cost?")
	trace.Add("It costs 80 * 0.75 = $60.", false)
	for _, given := range trace.Givens() {
		fmt.Println(given.Value, "used:", given.Operands > 0)
	}
	// Output:
	// 80 used: true
	// 25 used: true
	// 9 used: false
}

func ExampleComplete() {
	fmt.Println(arith.Complete("She sold <<48/2="))
	// Output: 24>> true
}
