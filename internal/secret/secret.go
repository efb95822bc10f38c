// Package secret takes passwords and card numbers out of what a person types.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Mark stands where something was removed.
const Mark = "[removed]"

const passwordWord = `(?i)(?:\b(?:pass(?:word|wd|code|phrase|wort)?|pwd?|pin|cvv2?|cvc2?|security code|kennwort|mot de passe|contraseña|senha|wachtwoord)\b|пароль|パスワード|密码)`

var (
	// stated is a password that is announced: "password: X", "my PIN is X".
	stated = regexp.MustCompile(`(` + passwordWord + `(?: for(?: \S+){1,3}?)?(\s*[:=：]\s*|\s+(?:is|was|ist|est|es|é|to)\s*:?\s+))("[^"\n]+"|'[^'\n]+'|“[^”\n]+”|\S+)`)
	named  = regexp.MustCompile(passwordWord)
	word   = regexp.MustCompile(`\S+`)
	digits = regexp.MustCompile(`\d(?:[ .\x{a0}-]?\d){13,}`)
	quads  = regexp.MustCompile(`\b[2-6]\d{3}(?:[ -]\d{4}){3}\b`)

	// remarks are what follows "my password is" in a complaint about one.
	remarks = strings.Fields(`not no wrong incorrect invalid expired lost forgotten too being still never the a an my your broken rejected required missing reset changed correct right be log sign work`)
)

// Redact returns a text without its passwords and card numbers. It knows a password by the
// words before it, so one that is typed alone gets through.
func Redact(text string) string {
	text = quads.ReplaceAllString(digits.ReplaceAllStringFunc(text, withoutCard), Mark) // a mistyped number is nearly the real one
	text = stated.ReplaceAllStringFunc(text, func(match string) string {
		parts := stated.FindStringSubmatch(match)
		if !strings.ContainsAny(parts[2], ":=：") && (slices.Contains(remarks, strings.Trim(strings.ToLower(parts[3]), ".,!?")) || strings.Contains(parts[2], "to") && !looksSecret(parts[3])) {
			return match
		}
		return parts[1] + Mark
	})
	for _, at := range slices.Backward(named.FindAllStringIndex(text, -1)) {
		const reach = 3 // words
		rest := text[at[1]:]
		for _, w := range slices.Backward(word.FindAllStringIndex(rest, reach)) {
			if looksSecret(rest[w[0]:w[1]]) && !strings.ContainsAny(rest[:w[0]], ".?!\n") && !strings.Contains(strings.ToLower(rest[:w[0]]), "order") {
				rest = rest[:w[0]] + Mark + rest[w[1]:]
			}
		}
		text = text[:at[1]] + rest
	}
	return text
}

// looksSecret tells "hunter2" and "p@ss" from a word, an address or an order's number.
func looksSecret(token string) bool {
	const shortest = 3
	token = strings.Trim(token, `.,?!"'()`)
	isAddress := strings.Contains(token, "@") && strings.Contains(token[strings.Index(token, "@"):], ".")
	return len(token) >= shortest && token[0] != '#' && !isAddress &&
		strings.ContainsFunc(token, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("!@#$%^&*_+=", r) })
}

var cardStart = regexp.MustCompile(`^(?:3[47]\d{13}|3[0689]\d{12}|[2-6]\d{15}|[456]\d{16,18})$`)

// withoutCard removes a run of digits if it holds a card's number, which an expiry date may
// follow. The number must begin and end with a group of the run.
func withoutCard(run string) string {
	const longest = 19
	groups := strings.FieldsFunc(run, func(r rune) bool { return !unicode.IsDigit(r) })
	for i := range groups {
		number := ""
		for _, group := range groups[i:] {
			if number += group; len(number) > longest {
				break
			} else if cardStart.MatchString(number) && passesLuhn(number) {
				return Mark
			}
		}
	}
	return run
}

func passesLuhn(number string) bool {
	sum := 0
	for i := range number {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}
