package answer

import "regexp"

// foreignWords holds the word for "answer" in other languages.
var foreignWords = []string{
	"respuesta", "resposta", "risposta", "réponse", "antwort", "antwoord", "odpowiedź", "cevap", "jawaban", "đáp án",
	"ответ", "відповідь", "答案", "答え", "正解", "答", "정답", "उत्तर", "الإجابة", "الجواب",
}

// foreignLink is what may stand between that word and the answer. Its group is a colon.
var foreignLink = regexp.MustCompile(`^(?i: (?:final|corre|esatta|akhir|đúng)\pL*)?[ *】]*` +
	`(?:([:：])|(?:es|é|è|est|ist|lautet|is|to|adalah|là|هي|—) |是|为|為|は|은)`)

// foreignMarker returns the marker in another language that starts at text[i], if one does.
func foreignMarker(text string, i int) (marker, bool) {
	if isLetter(at(text, i-1)) {
		return marker{}, false
	}
	for _, word := range foreignWords {
		if !hasPrefixFold(text[i:], word) {
			continue
		}
		const longestLink = 32 // bytes
		end := i + len(word)
		link := foreignLink.FindStringSubmatchIndex(text[end:min(len(text), end+longestLink)])
		switch {
		case link == nil:
		case link[2] >= 0:
			return marker{label, i, end + link[1]}, true
		default:
			return marker{phrase, i, end + link[1]}, true
		}
	}
	return marker{}, false
}
