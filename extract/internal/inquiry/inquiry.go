// Package inquiry is the tier that asks a language model. The model sees a pruned,
// numbered view of the page and points into it; what it points at is then read
// from the page, and anything that is not there is refused.
package inquiry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/rules"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/value"
)

// An Inquiry is the questions about one page.
type Inquiry struct {
	Doc    *dom.Document
	Locale value.Locale
	Shown  *rules.Page
	// Hunches are the free tiers' candidates, whose lines the view keeps.
	Hunches     resolve.Set
	Instruction string
	// Call returns the model's reply, and whether it ran out of room.
	Call func(context.Context, Prompt) (reply string, cutOff bool, err error)

	intrusions intrusions
}

// Answers sorts the fields that were asked for. After an error some are in no group.
type Answers struct {
	Values resolve.Set
	Absent []*schema.Field
	// Refused are those for which the model, to the end, gave something that is not on
	// the page. An array among them may still have its other elements in Values.
	Refused []*schema.Field
}

const (
	confidence = 0.85
	// attempts bounds the calls for one view.
	attempts = 3
	// maxChunks bounds the views of one listing.
	maxChunks = 25
)

var errCutOff = errors.New("the model's reply was cut off")

// Ask asks for some of a schema's fields.
func (q *Inquiry) Ask(ctx context.Context, root *schema.Field, fields []*schema.Field) (Answers, error) {
	q.intrusions = findIntrusions(q.Doc, q.Shown.Title())
	var all Answers
	var single []*schema.Field
	for _, f := range fields {
		if !slices.Contains(root.Listings(), f) {
			single = append(single, f)
			continue
		}
		found, refused, err := q.askListing(ctx, f)
		if err != nil {
			return all, err
		}
		all.add([]*schema.Field{f}, found, refused)
	}
	if len(single) == 0 {
		return all, nil
	}
	found, refused, err := q.askView(ctx, single, q.withDeclared(q.prune(q.lines(single), single), single))
	if err == nil {
		all.add(single, found, refused)
	}
	return all, err
}

func (a *Answers) add(asked []*schema.Field, found resolve.Set, refused []*schema.Field) {
	for _, c := range found {
		a.Values = append(a.Values, c.WithConfidence(confidence))
	}
	a.Refused = append(a.Refused, refused...)
	for _, f := range asked {
		if found.Of(f) == nil && !slices.Contains(refused, f) {
			a.Absent = append(a.Absent, f)
		}
	}
}

// askListing gives all of a listing or none. A chunk with more records than a
// reply has room for is halved.
func (q *Inquiry) askListing(ctx context.Context, array *schema.Field) (list resolve.Set, refused []*schema.Field, err error) {
	fields := []*schema.Field{array}
	chunks := q.chunks(q.lines(fields))
	for asked := 0; len(chunks) > 0; asked++ {
		if asked+len(chunks) > maxChunks {
			return nil, nil, fmt.Errorf("the listing needs more than the limit of %d prompts", maxChunks)
		}
		chunk := chunks[0]
		found, own, err := q.askView(ctx, fields, chunk)
		switch chunks = chunks[1:]; {
		case errors.Is(err, errCutOff) && len(chunk) > 1:
			half := seam(chunk[:len(chunk)*2/3+1])
			chunks = slices.Insert(chunks, 0, chunk[:half], chunk[half:])
		case err != nil:
			return nil, nil, err
		case len(list) == 0:
			list = found
		case len(found) > 0:
			list[0].Items = append(list[0].Items, found[0].Items...)
		}
		if len(own) > 0 {
			refused = own
		}
	}
	return list, refused, nil
}

// askView asks until a reply is borne out in full, or the attempts are spent. It
// then returns what the last readable reply had right.
func (q *Inquiry) askView(ctx context.Context, fields []*schema.Field, view []*line) (found resolve.Set, refused []*schema.Field, failure error) {
	if len(view) == 0 {
		return nil, nil, nil
	}
	prompt, read := q.prompt(fields, view), false
	for range attempts {
		reply, cutOff, err := q.Call(ctx, prompt)
		object, isJSON := Object(reply)
		problems := []string{"it is not one whole JSON object"}
		switch {
		case err != nil:
			return nil, nil, err
		case cutOff && len(fields) == 1 && fields[0].IsTable():
			return nil, nil, errCutOff
		case cutOff:
			failure, problems = errCutOff, []string{"it was cut off: keep each text short"}
		case !isJSON:
			failure = errors.New("the model's reply was not JSON")
		default:
			g := grounding{Inquiry: q, view: view}
			if found, refused = g.object(fields, gjson.Parse(object)); len(refused) == 0 {
				return found, nil, nil
			}
			read, problems = true, g.problems
		}
		prompt = prompt.correct(reply, problems)
	}
	if read {
		return found, refused, nil
	}
	return nil, nil, failure
}

// Object takes a JSON object out of the fence or the chatter around it. A bare
// array is taken for a listing's records.
func Object(reply string) (string, bool) {
	from, to := strings.IndexAny(reply, "{["), strings.LastIndexAny(reply, "}]")
	if from < 0 || to < from || !json.Valid([]byte(reply[from:to+1])) {
		return "", false
	}
	if reply[from] == '[' {
		return `{"` + recordsKey + `":` + reply[from:to+1] + "}", true
	}
	return reply[from : to+1], true
}
