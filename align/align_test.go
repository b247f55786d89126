package align

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var unlimited = Settings{MaxCost: math.Inf(1)}

func TestGolden(t *testing.T) {
	data, err := os.ReadFile("testdata/grace_nw.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			ID                   int
			Gap, Threshold, Cost float64
			Sim                  [][]float64
			Alignment            [][2]json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		a, err := Matrix(c.Sim, Settings{Gap: c.Gap, Threshold: c.Threshold, MaxCost: math.Inf(1)})
		var got [][2]int
		for _, column := range a.Columns {
			got = append(got, [2]int{column.Sample, column.Reference})
		}
		want := strings.ReplaceAll(fmt.Sprintf("%s", c.Alignment), "null", "-1")
		if err != nil || fmt.Sprint(got) != want || math.Abs(a.Cost-c.Cost) > 1e-9 {
			t.Errorf("case %d: got %v at %v (%v), want %v at %v", c.ID, got, a.Cost, err, want, c.Cost)
		}
	}
}

// bruteForce tries every alignment of the steps from i and j on.
func bruteForce(s [][]float64, i, j int, gap, threshold float64) float64 {
	if i == len(s) || j == len(s[0]) {
		return gap * float64(len(s)-i+len(s[0])-j)
	}
	pair := 1 - s[i][j]
	if s[i][j] >= threshold {
		pair = 0
	}
	return min(pair+bruteForce(s, i+1, j+1, gap, threshold),
		gap+bruteForce(s, i+1, j, gap, threshold), gap+bruteForce(s, i, j+1, gap, threshold))
}

func TestEqualsBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		m, n := 1+random.IntN(6), 1+random.IntN(6)
		s := make([][]float64, m)
		for i := range m * n {
			s[i/n] = append(s[i/n], float64(random.IntN(41)-20)/20) // coarse, for ties
		}
		settings := Settings{Gap: float64(1+random.IntN(10)) / 10, Threshold: float64(1+random.IntN(10)) / 10, MaxCost: math.Inf(1)}
		a, err := Matrix(s, settings)
		if want := bruteForce(s, 0, 0, settings.Gap, settings.Threshold); err != nil || math.Abs(a.Cost-want) > 1e-9 {
			t.Fatalf("%v with %+v: cost %v (%v), want %v", s, settings, a.Cost, err, want)
		}
		checkColumns(t, a, m, n, settings)
	}
}

// checkColumns checks that the columns hold every step once, in order, and add up to the cost.
func checkColumns(t *testing.T, a Alignment, m, n int, settings Settings) {
	t.Helper()
	i, j, cost := 0, 0, 0.0
	for _, c := range a.Columns {
		if c.Sample == i {
			i++
		}
		if c.Reference == j {
			j++
		}
		if !c.Paired() {
			cost += settings.Gap
		} else if c.Similarity < settings.Threshold {
			cost += 1 - c.Similarity
		}
	}
	if i != m || j != n || math.Abs(cost-a.Cost) > 1e-9 {
		t.Fatalf("%+v holds %d and %d steps at %v, want %d and %d", a, i, j, cost, m, n)
	}
}

func numbered(n int) []string {
	steps := make([]string, n)
	for i := range steps {
		steps[i] = fmt.Sprintf("Then %d + 7 = %d.", 7*i, 7*i+7)
	}
	return steps
}

func TestSizes(t *testing.T) {
	for _, size := range [][2]int{{0, 0}, {0, 3}, {3, 0}, {1000, 990}} {
		a, err := Steps(t.Context(), numbered(size[0]), numbered(size[1]), unlimited)
		if want := math.Abs(float64(size[0]-size[1])) / 2; err != nil || a.Cost != want {
			t.Errorf("%v steps: cost %v (%v), want %v", size, a.Cost, err, want)
		}
		checkColumns(t, a, size[0], size[1], Settings{Gap: 0.5, Threshold: 0.5})
	}
	if _, err := Steps(t.Context(), numbered(3000), numbered(3000), unlimited); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v, want ErrTooLong", err)
	}
}

func TestCostLimit(t *testing.T) {
	if _, err := Steps(t.Context(), nil, numbered(4), Settings{}); err != nil {
		t.Errorf("a cost of just 2: %v", err)
	}
	if a, err := Steps(t.Context(), nil, numbered(5), Settings{}); !errors.Is(err, ErrTooCostly) || len(a.Columns) != 5 {
		t.Errorf("got %+v and %v, want five columns and ErrTooCostly", a, err)
	}
}

func TestNaive(t *testing.T) {
	a, err := Matrix([][]float64{{-1, 1}, {1, -1}}, Settings{Naive: true})
	if want := []Column{{0, 0, -1}, {1, 1, -1}}; err != nil || !slices.Equal(a.Columns, want) || a.Cost != 4 {
		t.Errorf("got %+v and %v", a, err)
	}
	if _, err := Matrix([][]float64{{1, 1}}, Settings{Naive: true}); !errors.Is(err, ErrUnequal) {
		t.Errorf("got %v, want ErrUnequal", err)
	}
}

func returning(vectors ...[]float32) Embedder {
	return EmbedderFunc(func(context.Context, []string) ([][]float32, error) { return vectors, nil })
}

func TestBadInput(t *testing.T) {
	for want, settings := range map[string]Settings{
		"gap cost": {Gap: -1}, "threshold": {Threshold: 80}, "cost limit": {MaxCost: math.NaN()},
		"1 vectors for 2": {Embedder: returning([]float32{1})},
		"has 2 numbers":   {Embedder: returning([]float32{1}, []float32{1, 2})},
		"not finite":      {Embedder: returning([]float32{1}, []float32{float32(math.NaN())})},
		"is empty":        {Embedder: returning(nil, nil)},
	} {
		if _, err := Steps(t.Context(), []string{"a"}, []string{"b"}, settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	for _, s := range [][][]float64{{{1}, {1, 2}}, {{math.NaN()}}} {
		if _, err := Matrix(s, Settings{}); err == nil {
			t.Errorf("%v was accepted", s)
		}
	}
}

func TestEmbedderSeesEachPlainStepOnce(t *testing.T) {
	var seen []string
	spy := EmbedderFunc(func(ctx context.Context, steps []string) ([][]float32, error) {
		seen = append(seen, steps...)
		return Lexical{}.Embed(ctx, steps)
	})
	_, err := Embed(t.Context(), spy, []string{"a", "<<1+1=2>>2"}, []string{"a"})
	if err != nil || !slices.Equal(seen, []string{"a", "2"}) {
		t.Errorf("the embedder saw %q (%v)", seen, err)
	}
	if thresholdOf(spy) != 0.8 || thresholdOf(nil) != (Lexical{}).Threshold() {
		t.Error("the default threshold does not follow the embedder")
	}
}

func TestLexical(t *testing.T) {
	for _, c := range []struct {
		a, b string
		like bool
	}{
		{"He earns 400 * 3 = $1,200.", "The pay is 3 x 400 = 1200.00 dollars", true},
		{"He earns 400 * 3 = $1,200.", "He spends 50 + 20 = $70.", false},
		{"Ann trades the red ball.", "So Ann traded red balls", true},
		{"...", "...", true},
	} {
		a, err := Steps(t.Context(), []string{c.a}, []string{c.b}, Settings{})
		if err != nil || (a.Cost == 0) != c.like {
			t.Errorf("%q and %q: %+v (%v)", c.a, c.b, a, err)
		}
	}
}
