package reply

import (
	"strings"
	"unicode"

	"github.com/assay/assay/internal/reply/prose"
)

// A role is what a token does.
type role int

const (
	none         role = iota // it is ordinary text
	filler                   // it is only left out
	opensThought             // thoughts follow it
	endsThought              // the reply follows it
	endsTurn                 // the model has finished
	opensPrompt              // the user or the system speaks
	opensReply               // the model speaks
)

// stops reports whether a turn that has begun is over at a token with this role.
func (r role) stops() bool { return r == endsTurn || r == opensPrompt || r == opensReply }

// A token is a mark of a chat format.
type token struct {
	text string
	role role
}

// spelt holds the tokens that are more than one name in angle brackets. A longer one comes before its own beginning.
var spelt = []token{
	{"<|end|><|start|>assistant", filler},
	{"<|channel|>analysis", opensThought}, {"<|channel|>commentary", opensThought}, {"<|channel|>final", endsThought},
	{"<|channel>thought", opensThought}, {"<channel|>", endsThought},
	{"<unused94>thought", opensThought}, {"<unused95>", endsThought},
	{"[THINK]", opensThought}, {"[/THINK]", endsThought},
	{"◁think▷", opensThought}, {"◁/think▷", endsThought},
	{"[BEGIN FINAL RESPONSE]", endsThought}, {"[END FINAL RESPONSE]", endsTurn},
	{"assistantfinal", endsThought}, {"...done thinking.", endsThought},
	{"[INST]", opensPrompt}, {"[/INST]", opensReply}, {"<turn|>", endsTurn}, {"[PAD]", filler},
}

// speakerTokens are followed by the name of who speaks.
var speakerTokens = []string{"<|im_start|>", "<|start_header_id|>", "<|header_start|>", "<|start|>", "<start_of_turn>", "<|turn>"}

// tokenAt returns the token that starts s, if one does.
func tokenAt(s string) token {
	for _, t := range spelt {
		if t.text[0] == s[0] && strings.HasPrefix(s, t.text) {
			return t
		}
	}
	if s[0] != '<' {
		return token{}
	}
	for _, opener := range speakerTokens {
		if rest, found := strings.CutPrefix(s, opener); found {
			return speaker(opener, rest)
		}
	}
	const longestTag = 48
	tag := s[:strings.IndexByte(s[:min(len(s), longestTag)], '>')+1]
	if tag == "" {
		return token{}
	}
	return token{tag, roleOfTag(tag[1 : len(tag)-1])}
}

var tokenStarts = func() *prose.Sieve {
	starts := []string{"<"}
	for _, t := range spelt {
		starts = append(starts, t.text)
	}
	return prose.NewSieve(starts...)
}()

func speaker(opener, rest string) token {
	for _, name := range []token{{"assistant", opensReply}, {"model", opensReply}, {"user", opensPrompt}, {"system", opensPrompt}} {
		if strings.HasPrefix(rest, name.text) {
			return token{opener + name.text, name.role}
		}
	}
	return token{opener, filler}
}

// roleOfTag judges what stands between angle brackets, such as "/seed:think" or "|im_end|".
func roleOfTag(inside string) role {
	name := strings.Trim(inside, "|｜")
	barred := name != inside
	name, closes := strings.CutPrefix(strings.ToLower(name), "/")
	switch name = name[strings.IndexByte(name, ':')+1:]; name {
	case "think", "thinking", "thought", "thoughts", "reasoning", "scratchpad", "inner_monologue":
		if closes {
			return endsThought
		}
		return opensThought
	case "begin_of_thought", "start_thinking", "start_working_out", "think_start", "thinking_start":
		return opensThought
	case "end_of_thought", "end_thinking", "end_working_out", "think_end", "thinking_end":
		return endsThought
	case "eos", "eos_token", "end_of_turn", "endoftext":
		return endsTurn
	case "pad", "bos", "pad_token", "bos_token":
		return filler
	}
	if barred {
		return roleOfSpecial(name)
	}
	return none
}

// roleOfSpecial judges a name that stands between bars.
func roleOfSpecial(name string) role {
	switch name {
	case "im_end", "eot_id", "eom_id", "eot", "end", "end_of_text", "endofturn", "return", "end▁of▁sentence", "end_of_turn_token":
		return endsTurn
	case "user", "system":
		return opensPrompt
	case "assistant":
		return opensReply
	case "begin_of_box", "end_of_box": // these mark the answer
		return none
	}
	isForeign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '▁' }
	if len(name) < len("pad") || strings.ContainsFunc(name, isForeign) { // 0<|x|>y is mathematics
		return none
	}
	return filler
}

// headers holds the words that set thoughts apart in formats that have no tokens for it. They count only at the start of a text.
var headers = []struct {
	open, end string
	ordinary  bool // a reply with no thoughts may start so too, so it takes the end to be sure
}{
	{open: "Thinking...\n", end: "...done thinking."},
	{open: "Thinking...\r\n", end: "...done thinking."},
	{open: `<details type="reasoning"`, end: "</details>"},
	{open: "Here is my thought process:", end: "Here is my response:", ordinary: true},
	{open: "## Thinking", end: "## Final Response", ordinary: true},
}
