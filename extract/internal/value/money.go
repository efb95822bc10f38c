package value

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bojanz/currency"

	"github.com/sluice/sluice/extract/internal/vocab"
)

// An Amount is a number that may be money.
type Amount struct {
	From, To int     // its bounds in the text, with the sign
	Numeral  Numeral // the number as written
	Number   string  // in plain decimal form
	Sign     string  // the currency as written, or empty
}

// Amounts yields every number of a text, each with the currency sign beside it.
// A sign between two numbers goes to only one of them.
func Amounts(text string) iter.Seq[Amount] {
	return func(yield func(Amount) bool) {
		taken := 0
		for n := range Numerals(text) {
			a := Amount{From: n.From, To: n.To, Numeral: n}
			if sign, length := signBefore(text[taken:n.From]); sign != "" {
				a.Sign, a.From = sign, n.From-length
			} else if sign, length := SignAfter(text[n.To:]); sign != "" && !leadsNumber(text[n.To:], length) {
				a.Sign, a.To = sign, n.To+length
			}
			taken = a.To
			var ok bool
			if a.Number, ok = n.In(text, pointFor(a.Sign)); ok && !yield(a) {
				return
			}
		}
	}
}

// leadsNumber reports whether the sign that ends at length stands apart from
// the number before it and touches the next, as in "2 $30".
func leadsNumber(rest string, length int) bool {
	digit, _ := digitAt(rest, length)
	return digit != 0 && rest[0] == ' '
}

// pointFor is "." for the dinars and rials that have three decimals.
func pointFor(sign string) byte {
	if sign == "" {
		return 0
	}
	if digits, _ := currency.GetDigits(Locale{}.Currency(sign)); digits == 3 {
		return '.'
	}
	return 0
}

// Money returns the amount that a short text states: the first with a currency
// sign, or else the first that is not a percentage. "Free" is 0.
func Money(text string) (Amount, bool) {
	var bare []Amount
	for a := range Amounts(text) {
		if a.Sign != "" {
			if len(bare) == 1 && OpensRange(text[bare[0].To:a.From]) {
				bare[0].Sign = a.Sign
				return bare[0], true
			}
			return a, true
		}
		if !strings.HasPrefix(strings.TrimSpace(text[a.To:]), "%") {
			bare = append(bare, a)
		}
	}
	if len(bare) > 0 {
		return bare[0], true
	}
	return Amount{To: len(text), Number: "0"}, vocab.Free.Is(vocab.Fold(text))
}

// OpensRange recognises the middle of "26 to 50 €".
func OpensRange(between string) bool {
	return slices.Contains([]string{"-", "–", "—", "~", "to", "bis", "à", "a"}, strings.TrimSpace(between))
}

// longestSign is the size in bytes of the longest entry of vocab.Signs.
const longestSign = 12

func signBefore(text string) (sign string, length int) {
	trimmed := text
	if bare := strings.TrimSuffix(text, "."); !endsInWord(bare) && !strings.HasSuffix(bare, "/") {
		trimmed = bare
	}
	trimmed = strings.TrimSuffix(strings.TrimSuffix(trimmed, " "), "\u00a0")
	for start := max(0, len(trimmed)-longestSign); start < len(trimmed); start++ {
		if !utf8.RuneStart(trimmed[start]) {
			continue
		}
		first, _ := utf8.DecodeRuneInString(trimmed[start:])
		previous, _ := utf8.DecodeLastRuneInString(trimmed[:start])
		if first == ' ' || unicode.IsPunct(first) || inWord(first) && (inWord(previous) || unicode.IsDigit(previous)) {
			continue
		}
		if sign = trimmed[start:]; isSign(sign) && !trailing[strings.ToLower(sign)] {
			return sign, len(text) - start
		}
	}
	return "", 0
}

// trailing signs never come before their amount.
var trailing = map[string]bool{"ft": true, "р": true, "р.": true, "元": true, "円": true, "원": true, "din": true, "đ": true, "lei": true}

// SignAfter returns the currency sign that a text begins with, and where it ends.
func SignAfter(text string) (sign string, length int) {
	trimmed := text
	for _, dash := range []string{",-", ".-", ",–", ".–"} {
		if rest, ok := strings.CutPrefix(text, dash); ok {
			trimmed, sign, length = rest, ",-", len(dash)
		}
	}
	trimmed = strings.TrimPrefix(strings.TrimPrefix(trimmed, " "), "\u00a0")
	for end := min(len(trimmed), longestSign); end > 0; end-- {
		if end < len(trimmed) && !utf8.RuneStart(trimmed[end]) {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(trimmed[:end])
		next, _ := utf8.DecodeRuneInString(trimmed[end:])
		if last == ' ' || inWord(last) && inWord(next) {
			continue
		}
		if found := trimmed[:end]; isSign(found) && found != "R" && found != "ft" {
			return found, len(text) - len(trimmed) + end
		}
	}
	return sign, length
}

// inWord reports whether r is a letter of a script that parts words by spaces.
func inWord(r rune) bool { return r < 0x0E00 && unicode.IsLetter(r) }

func isSign(text string) bool {
	if _, ok := vocab.Signs[strings.ToLower(text)]; ok {
		return text != "r"
	}
	return isCode(text) && !vocab.WordCodes.Is(strings.ToLower(text))
}

func isCode(text string) bool { return len(text) == 3 && currency.IsValid(text) }

// Currency returns the ISO code that a sign or code settles, or "". A shared
// sign such as "$" is settled only by the page's country.
func (l Locale) Currency(sign string) string {
	sign = strings.ToLower(strings.TrimSpace(sign))
	if code := vocab.Signs[sign]; code != "" {
		return code
	}
	if code := strings.ToUpper(sign); isCode(code) {
		return code
	}
	if code, ok := currency.ForCountryCode(l.Country); ok && slices.Contains(vocab.SharedSigns[strings.TrimSuffix(sign, ".")], code) {
		return code
	}
	return ""
}

var raisedCents = regexp.MustCompile(`^(\D{0,5}\d{1,3}(?:([., ])\d{3})*) (\d\d\D{0,5})$`)

// JoinCents puts the missing point into a text that is one amount with raised cents,
// as 68<sup>50</sup> € gives "68 50 €". It returns any other text as it is.
func JoinCents(text string) string {
	const longest = 30
	if len(text) > longest {
		return text
	}
	switch parts := raisedCents.FindStringSubmatch(text); {
	case parts == nil:
		return text
	case parts[2] == ".":
		return parts[1] + "," + parts[3]
	default:
		return parts[1] + "." + parts[3]
	}
}
