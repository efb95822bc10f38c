package template

import (
	"fmt"
	"maps"
	"slices"
)

// A Control describes a field, a button or the like as a person would.
type Control struct {
	Role    string `json:"role"`
	Name    string `json:"name"`
	Context string `json:"context,omitempty"`
	Nth     int    `json:"nth,omitempty"`
	Taught  bool   `json:"taught,omitempty"`
}

func (c Control) String() string {
	text := fmt.Sprintf("the %s %q", c.Role, c.Name)
	if c.Context != "" {
		text += fmt.Sprintf(" at %q", c.Context)
	}
	if c.Nth > 0 {
		text += fmt.Sprintf(" (number %d)", c.Nth)
	}
	return text
}

// maxControls bounds those of one step.
const maxControls = 100

// WithControl returns the template with one more for a step, and says what changed.
func (t *Template) WithControl(step string, c Control) (*Template, string) {
	next := *t
	next.Controls = map[string][]Control{}
	maps.Copy(next.Controls, t.Controls)
	known := append(slices.DeleteFunc(slices.Clone(t.Controls[step]), func(old Control) bool { return old == c }), c)
	next.Controls[step] = known[max(0, len(known)-maxControls):]
	return &next, fmt.Sprintf("%s: %s", step, c)
}
