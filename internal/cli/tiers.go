package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/extract"
	"github.com/sluice/sluice/internal/input"
)

// Tiers says how templates and the model are used.
type Tiers struct {
	Instruction string
	AlwaysLLM   bool
	NoLLM       bool
	MaxLLMCalls int // 0 for no limit
	Template    *extract.Template
	NoLearn     bool
}

type tierFlags struct {
	Tiers
	cmd      *cobra.Command
	template string
}

func newTierFlags(cmd *cobra.Command) *tierFlags {
	f, flags := &tierFlags{cmd: cmd}, cmd.Flags()
	flags.StringVar(&f.Instruction, "instruction", "", "narrow the request with this `text`, in any language; without --schema the model proposes one")
	flags.BoolVar(&f.AlwaysLLM, "llm", false, "ask the model about every page")
	flags.BoolVar(&f.NoLLM, "no-llm", false, "never call a language model")
	flags.IntVar(&f.MaxLLMCalls, "max-llm-calls", 0, "call the model at most `N` times in all (default: no limit)")
	flags.StringVar(&f.template, "template", "", "apply the template in this `file`, from 'sluice learn'")
	flags.BoolVar(&f.NoLearn, "no-learn", false, "use no template but --template, and learn none")
	return f
}

func (f *tierFlags) check(schema *extract.Schema) (t Tiers, err error) {
	t = f.Tiers
	t.Instruction = strings.TrimSpace(t.Instruction)
	t.NoLLM = t.NoLLM || t.MaxLLMCalls == 0 && f.cmd.Flag("max-llm-calls").Changed
	switch {
	case t.MaxLLMCalls < 0:
		return t, errors.New("--max-llm-calls must be 0 or more")
	case t.NoLLM && (t.AlwaysLLM || t.Instruction != ""):
		return t, errors.New("--llm and --instruction need the model, which --no-llm and --max-llm-calls 0 rule out")
	case len(t.Instruction) > extract.MaxInstructionBytes:
		return t, fmt.Errorf("--instruction is longer than the limit of %d bytes", extract.MaxInstructionBytes)
	case f.template == "":
		return t, nil
	}
	if t.Template, err = input.Template(f.template); err == nil && !t.Template.Suits(schema) {
		err = fmt.Errorf("%s has none of the schema's fields: it has %q", f.template, t.Template.Fields())
	}
	return t, err
}
