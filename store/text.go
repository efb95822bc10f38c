package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// storable drops what a text column refuses: NUL and broken UTF-8.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\ufffd")
}

// marshal keeps "<" and "&" as they are, so that text reads back as it came.
func marshal(v any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(out.Bytes()), err
}

var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]{0,47}$`)

// CheckName reports a text that cannot name a collection, a schedule or a watch.
func CheckName(text string) error {
	if !validName.MatchString(text) {
		return fmt.Errorf(`%q: a name is up to 48 letters and digits, with any "_", "-" and "." after the first`, text)
	}
	return nil
}
