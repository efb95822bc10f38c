package alert

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// A Memory is what one job's rules last saw of a record: by element, and then by field. A
// value that goes missing stays in it, since that is more often the page's doing than news.
type Memory map[string]map[string]json.RawMessage

// maxRemembered bounds the elements that are kept after they have left a listing.
const maxRemembered = 5000

// A Sight is a record as it is now.
type Sight struct {
	URL         string
	Data, Input json.RawMessage
}

type change struct {
	Rule   string          `json:"rule"`
	Name   string          `json:"name,omitempty"`
	Field  string          `json:"field"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
	Input  json.RawMessage `json:"input,omitempty"`
}

// Compare returns the alerts for a record, and what to remember of it. With no memory yet,
// changes count from the data that was stored, if any, and every bound is new.
func (rules Rules) Compare(memory Memory, stored json.RawMessage, now Sight) (alerts []Alert, next Memory) {
	first := memory == nil
	if first {
		memory = rules.remember(Memory{}, stored)
	}
	for identity, element := range elements(now.Data) {
		old, known := memory[identity]
		for _, r := range rules {
			for field, is := range r.values(element) {
				was := gjson.ParseBytes(old[field])
				if !r.fires(known, was, is) && (!first || r.kind != below || !r.isBelow(is)) {
					continue
				}
				text := fmt.Sprintf("%s of %s is now %s", field, cmp.Or(nameOf(element), now.URL), is)
				if was.Exists() && was.String() != is.String() {
					text += fmt.Sprintf(" (was %s)", was)
				}
				alerts = append(alerts, New("record."+r.kind, text, now.URL, change{r.text, nameOf(element), field, old[field], json.RawMessage(is.Raw), now.Input}))
			}
		}
	}
	if len(memory) > maxRemembered {
		memory = Memory{}
	}
	return alerts, rules.remember(memory, now.Data)
}

func (rules Rules) remember(memory Memory, data json.RawMessage) Memory {
	for identity, element := range elements(data) {
		if memory[identity] == nil {
			memory[identity] = map[string]json.RawMessage{}
		}
		for _, r := range rules {
			for field, value := range r.values(element) {
				memory[identity][field] = json.RawMessage(value.Raw)
			}
		}
	}
	return memory
}

// elements yields a listing's by what identifies them, and by their order only among those
// that are alike in that. Any other record is one element.
func elements(data json.RawMessage) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		record, seen := gjson.ParseBytes(data), map[string]int{}
		for _, element := range record.Array() {
			identity := ""
			if record.IsArray() {
				identity = cmp.Or(strings.TrimSpace(strings.Join([]string{element.Get("url").Str, element.Get("sku").String(), element.Get("id").String(), nameOf(element)}, " ")), firstText(element))
			}
			if seen[identity]++; !yield(fmt.Sprint(identity, "#", seen[identity]), element) {
				return
			}
		}
	}
}

func nameOf(element gjson.Result) string {
	return cmp.Or(element.Get("name").Str, element.Get("title").Str)
}

// firstText goes by the order of names, since a stored object has lost its own.
func firstText(element gjson.Result) (text string) {
	first := ""
	for name, value := range element.ForEach {
		if value.Type == gjson.String && (first == "" || name.Str < first) {
			first, text = name.Str, value.Str
		}
	}
	return text
}

// values yields those of an element that the rule is about.
func (r Rule) values(element gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if r.kind == changed && r.field == "" {
			element.ForEach(func(name, value gjson.Result) bool { return value.Type == gjson.Null || yield(name.Str, value) })
			return
		}
		value := element.Get(gjson.Escape(r.field))
		if !value.Exists() {
			value = element.Get(r.field)
		}
		if r.field != "" && value.Type != gjson.Null {
			yield(r.field, value)
		}
	}
}
