package kernel

import "fmt"

// Add sets y = a + b.
func Add(y, a, b []float32) {
	sameLength(len(y), len(a), len(b))
	active.add(y, a, b)
}

// AddRows adds to sum some rows of a table, in their order. The table's rows are as long as sum.
func AddRows(sum, table []float32, rows []int32) {
	for _, row := range rows {
		if row < 0 || (int(row)+1)*len(sum) > len(table) {
			panic("kernel: row out of range")
		}
	}
	active.addRows(sum, table, rows)
}

// addEachRow returns a set's addRows, given its add.
func addEachRow(add func(y, a, b []float32)) func(sum, table []float32, rows []int32) {
	return func(sum, table []float32, rows []int32) {
		for _, row := range rows {
			add(sum, sum, table[int(row)*len(sum):][:len(sum)])
		}
	}
}

// Mul sets y = a * b, element by element.
func Mul(y, a, b []float32) {
	sameLength(len(y), len(a), len(b))
	active.mul(y, a, b)
}

// Scale sets y = s * x.
func Scale(y, x []float32, s float32) {
	sameLength(len(y), len(x))
	active.scale(y, x, s)
}

// Axpy adds s * x to y.
func Axpy(y, x []float32, s float32) {
	sameLength(len(y), len(x))
	active.axpy(y, x, s)
}

// Dot returns the sum of a * b.
func Dot(a, b []float32) float32 {
	sameLength(len(a), len(b))
	return active.dot(a, b)
}

// Rotate applies rotary position embedding to every head of the row x. As in Hugging Face's models, a head is two
// halves x1 and x2, each as long as cos, and becomes x1*cos - x2*sin and x2*cos + x1*sin. Negating sin undoes the
// rotation, and so gives its gradient.
func Rotate(y, x, cos, sin []float32) {
	sameLength(len(y), len(x))
	sameLength(len(cos), len(sin))
	if len(x) == 0 {
		return
	}
	if len(cos) == 0 || len(x)%(2*len(cos)) != 0 {
		panic(fmt.Sprintf("kernel: a row of %d is not made of heads of %d", len(x), 2*len(cos)))
	}
	active.rotate(y, x, cos, sin)
}

func addGo(y, a, b []float32) {
	for i := range y {
		y[i] = a[i] + b[i]
	}
}

func mulGo(y, a, b []float32) {
	for i := range y {
		y[i] = a[i] * b[i]
	}
}

func scaleGo(y, x []float32, s float32) {
	for i, v := range x {
		y[i] = s * v
	}
}

func axpyGo(y, x []float32, s float32) {
	for i, v := range x {
		y[i] += s * v
	}
}

// dotGo, like the other sums in plain Go, adds in float64: one float32 chain would lose more than its twin's 32 do.
func dotGo(a, b []float32) float32 {
	sum := 0.0
	for i, v := range a {
		sum += float64(v * b[i])
	}
	return float32(sum)
}

func rotateGo(y, x, cos, sin []float32) {
	half := len(cos)
	for head := 0; head < len(x); head += 2 * half {
		for i, c := range cos {
			x1, x2 := x[head+i], x[head+half+i]
			y[head+i], y[head+half+i] = x1*c-x2*sin[i], x2*c+x1*sin[i]
		}
	}
}
