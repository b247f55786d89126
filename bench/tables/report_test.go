package main

import (
	"encoding/xml"
	"strings"
	"testing"
)

var (
	better = []result{{[]float64{1, 1, 1, 0}, 100}, {[]float64{1, 1, 0, 0}, 300}}
	worse  = []result{{[]float64{1, 0, 0, 0}, 30}, {[]float64{1, 1, 0, 0}, 30}}
)

func TestTable(t *testing.T) {
	got := table{"t", []string{"a", "b"}, []row{{"search", better, nil}, {"gain", better, worse}}}.String()
	want := `| t | a | b | all | tokens |
|---|---|---|---|---|
| search | 75.0 (30–95) | 50.0 (15–85) | 62.5 (31–86) | 200 |
| gain | +50.0 ± 56.6 | +0.0 ± 0.0 | +25.0 ± 32.1 | |
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestPlot(t *testing.T) {
	var svg strings.Builder
	if err := (plot{[]string{"a", "b"}, []curve{{"search", [][]result{worse, better}}}}).write(&svg); err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Lines []struct {
			Points string `xml:"points,attr"`
		} `xml:"g>polyline"`
	}
	if err := xml.Unmarshal([]byte(svg.String()), &parsed); err != nil || len(parsed.Lines) != 2 {
		t.Fatalf("%d lines, %v", len(parsed.Lines), err)
	}
	if got, want := parsed.Lines[0].Points, "19.9,180.0 79.0,60.0"; got != want {
		t.Errorf("the points are %s, want %s", got, want)
	}
}
