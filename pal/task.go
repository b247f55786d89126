package pal

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay"
)

// A Task is a kind of question, which has a prompt of its own. The zero Task is Maths.
type Task string

// The tasks.
const (
	Maths      Task = "maths"       // arithmetic word problems
	Dates      Task = "dates"       // the answer is a date as MM/DD/YYYY
	Objects    Task = "objects"     // coloured objects in a row; True and False are answered as yes and no
	Tables     Task = "tables"      // questions about a small table
	Counting   Task = "counting"    // how many things of one kind are listed
	RepeatCopy Task = "repeat-copy" // instructions to repeat words
)

// Tasks returns all the tasks.
func Tasks() []Task { return []Task{Maths, Dates, Objects, Tables, Counting, RepeatCopy} }

// Prompt returns the task's instruction and examples, whose solutions are fenced programs.
// It is empty for an unknown task.
func (t Task) Prompt() assay.Prompt { return readPrompt(string(cmp.Or(t, Maths))) }

func (t Task) check() error {
	if t != "" && !slices.Contains(Tasks(), t) {
		return fmt.Errorf("the task is %q, but must be one of %v", t, Tasks())
	}
	return nil
}

// Each file holds an instruction, then examples: a question after "Q: ", and its solution after a line "A:".
//
//go:embed prompts
var prompts embed.FS

func readPrompt(name string) assay.Prompt {
	file, _ := prompts.ReadFile("prompts/" + name + ".txt")
	parts := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(file), "\r\n", "\n")), "\n\nQ: ")
	p := assay.Prompt{Instruction: parts[0]}
	for _, example := range parts[1:] {
		question, solution, _ := strings.Cut(example, "\nA:\n")
		p.Examples = append(p.Examples, assay.Example{Question: question, Solution: solution})
	}
	return p
}
