// Package prompt lays out an instruction, examples and a question, so that every generator asks in the same way.
package prompt

import (
	"strings"

	"github.com/assay/assay"
)

// NextQuestion ends a solution in the plain layout: the model has gone on to make up a question.
const NextQuestion = "\nQuestion:"

// Plain returns the text that a base model continues. A solution starts on a line of its own, so that its tokens do not
// depend on what comes before it.
func Plain(p assay.Prompt, question string) string {
	var text strings.Builder
	if p.Instruction != "" {
		text.WriteString(p.Instruction + "\n\n")
	}
	for _, example := range p.Examples {
		text.WriteString(ask(example.Question) + example.Solution + "\n\n")
	}
	return text.String() + ask(question)
}

func ask(question string) string { return "Question: " + question + "\nAnswer:\n" }

// A Message is one turn of a chat.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Chat returns the turns that a chat model replies to.
func Chat(p assay.Prompt, question string) []Message {
	var messages []Message
	if p.Instruction != "" {
		messages = append(messages, Message{"system", p.Instruction})
	}
	for _, example := range p.Examples {
		messages = append(messages, Message{"user", example.Question}, Message{"assistant", example.Solution})
	}
	return append(messages, Message{"user", question})
}
