package alert

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sluice/sluice/extract"
)

// The kinds of rule. The first two are about a whole job, and the rest about a record.
const (
	Finished = "finished"
	Failures = "failures"
	changed  = "changed"
	restock  = "restock"
	below    = "below"
)

// A Rule says what a job reports.
type Rule struct {
	kind    string
	field   string // a path; empty for any
	bound   float64
	orEqual bool
	text    string
}

// Rules are a job's.
type Rules []Rule

const maxRules = 50

var boundRule = regexp.MustCompile(`^(.+?)\s*<(=?)\s*(\d{1,18}(?:\.\d{1,18})?)$`)

// ParseRules reads rules for a job whose records have some schemas.
func ParseRules(texts []string, schemas ...*extract.Schema) (Rules, error) {
	if len(texts) > maxRules {
		return nil, fmt.Errorf("a job may have %d alerts at most", maxRules)
	}
	rules := make(Rules, len(texts))
	for i, text := range texts {
		r := Rule{text: strings.TrimSpace(text)}
		kind, field, _ := strings.Cut(r.text, ":")
		r.kind, r.field = strings.ToLower(kind), strings.TrimSpace(field)
		if match := boundRule.FindStringSubmatch(r.text); match != nil {
			r.kind, r.field, r.orEqual = below, match[1], match[2] != ""
			r.bound, _ = strconv.ParseFloat(match[3], 64) // the pattern let only a decimal through
		} else if r.kind == restock {
			r.field = cmp.Or(r.field, "availability")
		}
		if err := r.check(schemas); err != nil {
			return nil, fmt.Errorf("the alert %q: %w", text, err)
		}
		rules[i] = r
	}
	return rules, nil
}

func (r Rule) check(schemas []*extract.Schema) error {
	has := func(types ...string) bool {
		return slices.ContainsFunc(schemas, func(s *extract.Schema) bool {
			kind, found := s.FieldType(r.field)
			return found && (types == nil || slices.Contains(types, kind))
		})
	}
	switch {
	case (r.kind == Finished || r.kind == Failures) && r.field == "":
		return nil
	case len(schemas) == 0:
		return fmt.Errorf("this job can report only %s or %s", Finished, Failures)
	case r.kind != changed && r.kind != restock && !boundRule.MatchString(r.text):
		return fmt.Errorf("write changed, changed:FIELD, FIELD<NUMBER, restock, %s or %s", Finished, Failures)
	case r.field != "" && !has():
		return fmt.Errorf("the schema has no field %q", r.field)
	case r.kind == below && !has("number", "integer", ""):
		return fmt.Errorf("the field %q is not a number in the schema", r.field)
	}
	return nil
}

// AtEnd returns Finished, Failures or "": what to report when the job ends.
func (rules Rules) AtEnd() string {
	for _, kind := range []string{Finished, Failures} {
		if slices.ContainsFunc(rules, func(r Rule) bool { return r.kind == kind }) {
			return kind
		}
	}
	return ""
}

type change struct {
	Rule   string          `json:"rule"`
	Name   string          `json:"name,omitempty"`
	Field  string          `json:"field"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
	Input  json.RawMessage `json:"input,omitempty"`
}

// Compare returns the alerts for a record whose data was before, or nil if it is new.
// A listing's elements are paired by what identifies them, and not by their order.
func (rules Rules) Compare(address string, input, before, after json.RawMessage) (alerts []Alert) {
	earlier := map[string]gjson.Result{}
	now := gjson.ParseBytes(after)
	identity := func(element gjson.Result) string {
		if !now.IsArray() {
			return ""
		}
		return cmp.Or(element.Get("url").String(), element.Get("sku").String(), element.Get("id").String(), nameOf(element), firstText(element))
	}
	for _, element := range gjson.ParseBytes(before).Array() {
		earlier[identity(element)] = element
	}
	for _, element := range now.Array() {
		old, name := earlier[identity(element)], nameOf(element)
		for _, r := range rules {
			for _, field := range r.fields(element) {
				if was, is := member(old, field), member(element, field); r.fires(old.Exists(), was, is) {
					text := fmt.Sprintf("%s of %s is now %s", field, cmp.Or(name, address), is)
					if was.Exists() {
						text += fmt.Sprintf(" (was %s)", was)
					}
					alerts = append(alerts, New("record."+r.kind, text, address, change{r.text, name, field, raw(was), raw(is), input}))
				}
			}
		}
	}
	return alerts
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

func (r Rule) fields(element gjson.Result) (names []string) {
	if r.field != "" {
		return []string{r.field}
	}
	for name := range element.ForEach {
		names = append(names, name.Str)
	}
	return names
}

func member(element gjson.Result, path string) gjson.Result {
	if own := element.Get(gjson.Escape(path)); own.Exists() {
		return own
	}
	return element.Get(path)
}

func raw(value gjson.Result) json.RawMessage { return json.RawMessage(cmp.Or(value.Raw, "null")) }

// fires says nothing of a value that has gone missing, which is more often the page's
// doing than news.
func (r Rule) fires(known bool, was, is gjson.Result) bool {
	switch {
	case is.Type == gjson.Null:
		return false
	case r.kind == changed:
		return known && !reflect.DeepEqual(was.Value(), is.Value())
	case r.kind == restock:
		return isSoldOut(was) && !isSoldOut(is)
	}
	return r.kind == below && r.isBelow(is) && !r.isBelow(was)
}

func (r Rule) isBelow(value gjson.Result) bool {
	return value.Type == gjson.Number && (value.Num < r.bound || r.orEqual && value.Num == r.bound)
}

// soldOut covers the words of users' own enums too, and what can only be ordered ahead.
var soldOut = regexp.MustCompile(`(?i)out|unavailable|^no|discontinued|(pre|back).?order`)

func isSoldOut(stock gjson.Result) bool {
	return stock.Type == gjson.False || soldOut.MatchString(stock.Str)
}
