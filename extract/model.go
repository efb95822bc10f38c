package extract

import (
	"context"
	"encoding/json"

	"github.com/sluice/sluice/extract/internal/inquiry"
)

// A Model is a language model. It must be safe for concurrent use.
type Model interface {
	// Name tells this model from any other, for caching its replies.
	Name() string
	// Answer makes one call. Its error becomes the reason of a record, and so must
	// hold no secret.
	Answer(ctx context.Context, prompt Prompt) (Reply, error)
}

// A Prompt is one request to a model.
type Prompt struct {
	System string
	// Turns are the user's and the model's in turn, the user's first and last.
	Turns []string
	// Format is a JSON Schema of the reply, plain enough for any strict mode. It may be nil.
	Format json.RawMessage
}

// A Reply is what a model said, and what that cost.
type Reply struct {
	Text   string
	CutOff bool // it reached its limit of tokens

	InputTokens, OutputTokens int
}

// IsJSON reports whether the reply holds a whole JSON object.
func (r Reply) IsJSON() bool {
	_, ok := inquiry.Object(r.Text)
	return ok && !r.CutOff
}

// MaxInstructionBytes is the length of the longest instruction.
const MaxInstructionBytes = 2000

// ProposeSchema asks a model for a schema that suits an instruction.
func ProposeSchema(ctx context.Context, model Model, instruction string) (proposed *Schema, err error) {
	q := inquiry.Inquiry{Instruction: instruction, Call: caller(model)}
	err = q.Propose(ctx, func(source []byte) (err error) {
		proposed, err = ParseSchema(source)
		return err
	})
	return proposed, err
}

func caller(model Model) func(context.Context, inquiry.Prompt) (string, bool, error) {
	return func(ctx context.Context, prompt inquiry.Prompt) (string, bool, error) {
		reply, err := model.Answer(ctx, Prompt(prompt))
		return reply.Text, reply.CutOff, err
	}
}
