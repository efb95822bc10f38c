package vocab

import "strings"

// Phrases is a set of wordings that mean the same. Its methods take folded text.
type Phrases struct {
	rank     map[string]int      // by squeezed phrase
	starting map[string][]string // by first word
	unspaced []string
	// openings has a bit for the first two bytes of each phrase, which spares most texts a lookup.
	// firstWords has the same for their first words.
	openings, firstWords [64]uint64
}

func opening(folded string) (word int, bit uint64) {
	key := 0
	for i, taken := 0, 0; i < len(folded) && taken < 2; i++ {
		if folded[i] != ' ' {
			key, taken = key*61+int(folded[i]), taken+1
		}
	}
	return key / 64 % 64, 1 << (key % 64)
}

// NewPhrases reads a list whose phrases are parted by "|" or line breaks.
func NewPhrases(list string) *Phrases {
	p := &Phrases{rank: map[string]int{}, starting: map[string][]string{}}
	for i, phrase := range split(list) {
		phrase = Fold(phrase)
		word, bit := opening(phrase)
		p.openings[word] |= bit
		if _, seen := p.Rank(phrase); !seen {
			p.rank[strings.ReplaceAll(phrase, " ", "")] = i
		}
		if strings.ContainsFunc(phrase, unspaced) {
			p.unspaced = append(p.unspaced, phrase)
			continue
		}
		first, _, _ := strings.Cut(phrase, " ")
		p.starting[first] = append(p.starting[first], phrase)
		word, bit = opening(first)
		p.firstWords[word] |= bit
	}
	return p
}

func split(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == '|' || r == '\n' || r == '\t' })
}

// Is reports whether the whole text is one of the phrases.
func (p *Phrases) Is(folded string) bool {
	_, ok := p.Rank(folded)
	return ok
}

// Rank returns the place in the list of the phrase that the whole text is.
func (p *Phrases) Rank(folded string) (int, bool) {
	if word, bit := opening(folded); p.openings[word]&bit == 0 {
		return 0, false
	}
	squeezed := make([]byte, 0, 96) // which stays off the heap
	for i := range len(folded) {
		if folded[i] != ' ' {
			squeezed = append(squeezed, folded[i])
		}
	}
	rank, ok := p.rank[string(squeezed)]
	return rank, ok
}

// In reports whether the text holds one of the phrases as whole words.
func (p *Phrases) In(folded string) bool {
	start, _ := p.Find(folded)
	return start >= 0
}

// Starts reports whether the text begins with one of the phrases.
func (p *Phrases) Starts(folded string) bool {
	start, _ := p.Find(folded)
	return start == 0
}

// Ends reports whether the text ends with one of the phrases.
func (p *Phrases) Ends(folded string) bool {
	for {
		start, end := p.Find(folded)
		if start < 0 || end == len(folded) {
			return start >= 0
		}
		folded = folded[end:]
	}
}

// Find returns the bounds of the first, longest phrase in the text, or -1, -1.
func (p *Phrases) Find(folded string) (start, end int) {
	for at := 0; at < len(folded); {
		rest := folded[at:]
		word, _, _ := strings.Cut(rest, " ")
		var phrases []string
		if index, bit := opening(word); p.firstWords[index]&bit != 0 {
			phrases = p.starting[word]
		}
		length := 0
		for _, phrase := range phrases {
			if strings.HasPrefix(rest, phrase) && (len(rest) == len(phrase) || rest[len(phrase)] == ' ') {
				length = max(length, len(phrase))
			}
		}
		if length > 0 {
			return at, at + length
		}
		at += len(word) + 1
	}
	start, end = -1, -1
	if len(p.unspaced) == 0 || !mayBeUnspaced(folded) {
		return start, end
	}
	for _, phrase := range p.unspaced {
		at := strings.Index(folded, phrase)
		if at >= 0 && (start < 0 || at < start || at == start && at+len(phrase) > end) {
			start, end = at, at+len(phrase)
		}
	}
	return start, end
}

// mayBeUnspaced reports whether a text has a character of three bytes or more, as those
// of every script without spaces are.
func mayBeUnspaced(text string) bool {
	for i := range len(text) {
		if text[i] >= 0xE0 {
			return true
		}
	}
	return false
}
