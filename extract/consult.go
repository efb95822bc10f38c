package extract

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sluice/sluice/extract/internal/inquiry"
	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/template"
	"github.com/sluice/sluice/extract/internal/value"
)

const (
	// goodScore is the score above which no model is called for a missing optional field.
	goodScore = 0.8
	// plausible is the confidence from which a value is not asked about, where no fitted
	// model measures that confidence.
	plausible = 0.6
)

// consultation is the state of the two tiers that go beyond the page: what was
// learned before, and the model.
type consultation struct {
	page    *template.Page // see index
	pinned  template.Match // by Options.Template
	key     TemplateKey
	known   *Template      // the site's
	match   template.Match // by known
	asked   bool
	failed  bool // the model gave no answer
	answers inquiry.Answers
	notes   []string // what went wrong, for the record's reason
}

func (r *reading) index() *template.Page {
	if r.page == nil {
		r.page = template.NewPage(r.doc, r.locale)
	}
	return r.page
}

func (r *reading) matchBy(t *Template) template.Match {
	if t == nil || t.Layouts() == 0 {
		return template.Match{}
	}
	return r.index().Match(t.learned, r.root)
}

// recall reads the page by the user's template and by the site's.
func (r *reading) recall(ctx context.Context) {
	r.pinned = r.matchBy(r.options.Template)
	if r.options.Templates == nil {
		return
	}
	r.key = TemplateKey{Site(r.doc.URL.String()), r.options.Schema.Digest(r.options.Instruction)}
	known, err := r.options.Templates.Template(ctx, r.key)
	if err != nil {
		r.notes = append(r.notes, "the site's template could not be read: "+err.Error())
		return
	}
	r.known, r.match = known, r.matchBy(known)
}

// consult asks the model for what is still missing, and saves what that teaches
// and any repair. A page that would teach something takes its turn first: by then
// another page has often taught the same, and no call is needed.
func (r *reading) consult(ctx context.Context) {
	if r.known != nil && r.wouldTeach() {
		r.revise(ctx, true)
		if r.asked {
			return
		}
	}
	r.ask(ctx)
	if r.known != nil && r.revision().Template != nil {
		r.revise(ctx, false)
	}
}

func (r *reading) revise(ctx context.Context, asking bool) {
	err := r.options.Templates.Revise(ctx, r.key, func(current *Template) Revision {
		if current != r.known {
			r.known, r.match = current, r.matchBy(current)
		}
		if asking && r.wouldTeach() {
			r.ask(ctx)
		}
		return r.revision()
	})
	if err != nil {
		r.notes = append(r.notes, "the site's template could not be saved: "+err.Error())
	}
}

// questions returns the fields to ask the model for.
func (r *reading) questions() []*schema.Field {
	if r.options.Model == nil && r.options.Instruction == "" && !r.options.AlwaysAsk {
		return nil
	}
	obeying := r.options.Instruction != "" // the free tiers cannot
	candidates := r.gather()
	found := resolve.Resolve(r.root, candidates, r.locale)
	fields := slices.DeleteFunc(r.root.Leaves(), func(f *schema.Field) bool {
		if r.options.AlwaysAsk {
			return r.pinned.Settles(f) || r.match.Taught(f) && r.match.Settles(f)
		}
		return r.pinned.Settles(f) || r.match.Settles(f) || !obeying && !r.taught(f) && r.isSure(f)
	})
	worthACall := func(f *schema.Field) bool {
		switch {
		case r.isMeasured(f):
			return f.Required || r.product.IsUnsure(f) || r.taught(f)
		case r.product != nil && f.Concept != nil && !f.Required && !r.taught(f):
			return false // the free tiers would have found it, so the page does not show it
		}
		return found.Score <= goodScore
	}
	if !r.options.AlwaysAsk && !obeying && !slices.ContainsFunc(fields, worthACall) {
		return nil
	}
	return fields
}

// isMeasured reports whether a fitted model gives a field its confidence.
func (r *reading) isMeasured(f *schema.Field) bool { return r.product != nil && f.IsOfferTerm() }

// isSure reports whether the free tiers' value for a field needs no second opinion.
func (r *reading) isSure(f *schema.Field) bool {
	confidence := resolve.Resolve(f, r.free, r.locale).Score
	return confidence >= SureConfidence || confidence >= plausible && !r.isMeasured(f)
}

// learnable rules out a listing under an instruction, which may choose among its
// records in a way that no template can replay.
func (r *reading) learnable(f *schema.Field) bool {
	return r.options.Instruction == "" || f.Item == nil
}

func (r *reading) wouldTeach() bool {
	return r.options.Model != nil && !r.options.AlwaysAsk &&
		slices.ContainsFunc(r.questions(), func(f *schema.Field) bool { return r.learnable(f) && !r.match.Unruly(f) })
}

func (r *reading) ask(ctx context.Context) {
	fields := r.questions()
	if len(fields) == 0 {
		return
	}
	err := errors.New("none is set where the page was read")
	if r.asked = true; r.options.Model != nil {
		q := inquiry.Inquiry{Doc: r.doc, Locale: r.locale, Shown: r.shown, Hunches: r.free, Instruction: r.options.Instruction, Call: caller(r.options.Model)}
		r.answers, err = q.Ask(ctx, r.root, fields)
	}
	if r.failed = err != nil; r.failed {
		r.notes = append(r.notes, "read without a model: "+value.Clean(err.Error(), false))
	}
	for _, f := range r.answers.Refused {
		r.notes = append(r.notes, "the page does not bear out what the model gave for "+cmp.Or(f.Path(), "a record"))
	}
}

// revision returns the site's template with what this page shows.
func (r *reading) revision() Revision {
	if !r.asked && !r.match.Moved() {
		return Revision{}
	}
	unlearnable := func(f *schema.Field) bool { return !r.learnable(f) }
	lesson := template.Lesson{
		Values:  slices.DeleteFunc(slices.Clone(r.answers.Values), func(c resolve.Candidate) bool { return unlearnable(c.Field) }),
		Absent:  slices.DeleteFunc(slices.Clone(r.answers.Absent), unlearnable),
		Refused: slices.DeleteFunc(slices.Clone(r.answers.Refused), unlearnable),
	}
	next, changes := r.index().Learn(r.known.learned, r.match, r.root, lesson)
	if next == nil {
		return Revision{}
	}
	why := "the layout changed, and the values were found again without a model"
	if r.asked && !r.failed {
		why = "the model answered for fields that the template did not settle"
	}
	return Revision{Template: &Template{next}, Why: why + ", on " + r.doc.URL.Host + r.doc.URL.EscapedPath(), Changes: changes}
}

func (r *reading) taught(f *schema.Field) bool { return r.pinned.Taught(f) || r.match.Taught(f) }

// gather returns the candidates of all tiers that are still in the running.
func (r *reading) gather() resolve.Set {
	var all resolve.Set
	for _, f := range r.root.Leaves() {
		all = append(all, r.gatherFor(f)...)
	}
	return all
}

func (r *reading) gatherFor(f *schema.Field) resolve.Set {
	answer := r.answers.Values.Of(f)
	denied := slices.Contains(r.answers.Absent, f)
	var candidates resolve.Set
	if answer != nil {
		candidates = append(candidates, *answer)
	}
	for _, m := range []template.Match{r.pinned, r.match} {
		// Where the model was asked, only a settled place still has a say.
		if c, found := m.Candidate(f); found && (m.Settles(f) || answer == nil && !denied) {
			if m.Taught(f) {
				return resolve.Set{c}
			}
			candidates = append(candidates, c)
			break
		}
	}
	obeyed := r.options.Instruction != "" && !r.failed
	if r.taught(f) || obeyed {
		return candidates
	}
	// A free tier's doubtful value gives way to one that was pointed at, and to the
	// knowledge that its place is empty.
	if (answer != nil || r.pinned.Placed(f) || r.match.Placed(f)) && !r.isSure(f) {
		return candidates
	}
	for _, c := range r.free {
		if c.Field == f {
			candidates = append(candidates, c)
		}
	}
	return candidates
}
