package extract

import "github.com/sluice/sluice/extract/internal/template"

// A Control is what a step of a flow was found to mean on a site. Templates keep them, so that
// they have the same history and review as the places of fields.
type Control struct {
	Role    string
	Name    string
	Context string // its row or its section, if others have its name
	Nth     int    // from 1, if others have its context too
	Taught  bool   // a user chose it
}

// String describes the control to a user.
func (c Control) String() string { return template.Control(c).String() }

// Controls returns those that are known for a step, the latest last.
func (t *Template) Controls(step string) []Control {
	var controls []Control
	for _, c := range t.learned.Controls[step] {
		controls = append(controls, Control(c))
	}
	return controls
}

// WithControl returns the template with one more for a step.
func (t *Template) WithControl(step string, c Control) *Template {
	next, _ := t.learned.WithControl(step, template.Control(c))
	return &Template{next}
}
