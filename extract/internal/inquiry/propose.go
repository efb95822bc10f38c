package inquiry

import (
	"context"
	"errors"
	"fmt"
)

const proposing = `You write JSON Schemas for extracting data from web pages. Reply with one JSON Schema for the user's request, and nothing else.
Use {"title": ..., "type": "object", "properties": {...}} for one thing on a page, and {"title": ..., "type": "array", "items": {...}} for many.
Give each property a short name in lower case, a "type", and a "description" that says what it is. Require none.`

// Propose asks for a schema that suits an instruction, until accept takes one.
func (q *Inquiry) Propose(ctx context.Context, accept func(source []byte) error) (err error) {
	prompt := Prompt{System: proposing, Turns: []string{q.Instruction}}
	for range attempts {
		reply, _, failure := q.Call(ctx, prompt)
		if failure != nil {
			return failure
		}
		err = errors.New("it is not one whole JSON object")
		if object, ok := Object(reply); ok {
			if err = accept([]byte(object)); err == nil {
				return nil
			}
		}
		prompt = prompt.correct(reply, []string{err.Error()})
	}
	return fmt.Errorf("the model proposed no usable schema: %w", err)
}
