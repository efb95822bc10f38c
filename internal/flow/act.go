package flow

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/browser"
)

// usable explains why a control did not take an action.
func usable(c browser.Control, err error) error {
	if errors.Is(err, browser.ErrCovered) || errors.Is(err, browser.ErrGone) {
		return stop("%q cannot be used: %v", nameOf(c), err)
	}
	return err
}

// use does something to a control, and once more if a banner has come between.
func (r *run) use(ctx context.Context, c browser.Control, action func() error) error {
	err := action()
	if errors.Is(err, browser.ErrCovered) || errors.Is(err, browser.ErrGone) {
		if err := r.look(ctx, browser.Quiet); err != nil {
			return err
		}
		for _, layer := range []browser.Layer{browser.Cookies, browser.Modal} {
			if id, ok := wayOut(r.view.Controls, layer); ok && c.Layer != layer {
				if err := r.nudge(ctx, id); err != nil {
					return err
				}
			}
		}
		err = action()
	}
	return usable(c, err)
}

// set does an action that should leave a control in a state, and checks that it did.
func (r *run) set(ctx context.Context, e entry, action func() error) error {
	if err := r.use(ctx, e.Control, action); err != nil {
		return err
	}
	if err := r.look(ctx, 0); err != nil {
		return err
	}
	e.document = r.view.Document
	stuck, err := r.await(ctx, func() bool { return e.heldIn(r.view) })
	if err == nil && !stuck {
		now, _ := e.in(r.view)
		return stop("the value did not stick: %q now has %q", nameOf(e.Control), clip(stateOf(now), 80))
	}
	r.entries = append(slices.DeleteFunc(r.entries, func(old entry) bool { return old.ID == e.ID }), e)
	return err
}

func (r *run) fill(ctx context.Context, s Step, c browser.Control) error {
	text, err := spell(*s.Value, c.Type)
	if err != nil {
		return stop("%v", err)
	}
	if err := r.set(ctx, entry{Control: c, want: text}, func() error { return r.session.Fill(ctx, c.ID, text) }); err != nil || !s.Enter {
		return err
	}
	// The key presses the form's first button.
	button := browser.Control{Form: c.Form, Submits: true}
	if at := slices.IndexFunc(r.view.Controls, func(b browser.Control) bool { return b.Submits && b.Form == c.Form }); at >= 0 {
		button = r.view.Controls[at]
	}
	return r.press(ctx, button, func() error { return usable(c, r.session.Enter(ctx, c.ID)) })
}

func (r *run) choose(ctx context.Context, value string, c browser.Control) error {
	if value == "" {
		return nil
	}
	if len(c.Options) == 0 { // they appear when it is opened
		if err := r.use(ctx, c, func() error { return r.session.Click(ctx, c.ID) }); err != nil {
			return err
		}
		if err := r.look(ctx, Brief); err != nil {
			return err
		}
	}
	var options []browser.Choice
	at := -1
	if _, err := r.await(ctx, func() bool { // they may depend on an earlier choice
		options = r.optionsOf(c)
		at = pick(options, value)
		return at >= 0
	}); err != nil {
		return err
	} else if at < 0 {
		texts := make([]string, len(options))
		for i, option := range options {
			texts[i] = option.Text
		}
		return stop("%q is not one of its options: %s", clip(value, 80), clip(strings.Join(texts, ", "), 300))
	}
	if _, err := r.guard.check(c, r.view, options[at].Text); err != nil {
		return stop("%v", err)
	}
	return r.set(ctx, entry{Control: c, want: options[at].Text}, func() error {
		if options[at].ID != 0 {
			return r.session.Click(ctx, options[at].ID)
		}
		return r.session.Choose(ctx, c.ID, at)
	})
}

func (r *run) optionsOf(c browser.Control) (options []browser.Choice) {
	if now, _ := (entry{Control: c, document: r.view.Document}).in(r.view); len(now.Options) > 0 {
		return now.Options
	}
	for _, option := range r.view.Controls {
		if option.Role == browser.Option && option.Opener == 0 {
			options = append(options, browser.Choice{Text: nameOf(option), ID: option.ID})
		}
	}
	return options
}

// pick returns the index of the one option that a value means, or -1.
func pick(options []browser.Choice, value string) int {
	want := read(value)
	for _, is := range []func(browser.Choice) bool{
		func(o browser.Choice) bool { return strings.EqualFold(o.Text, value) },
		func(o browser.Choice) bool {
			return want.plain != "" && read(o.Text).plain == want.plain && !isNumber(want.plain)
		},
		func(o browser.Choice) bool { return strings.EqualFold(o.Value, value) && !isNumber(value) },
		func(o browser.Choice) bool { return same(read(o.Text).ideas, want.ideas) && !isNumber(want.plain) },
	} {
		if at := slices.IndexFunc(options, is); at >= 0 && !slices.ContainsFunc(options[at+1:], func(o browser.Choice) bool { return is(o) && o != options[at] }) {
			return at
		}
	}
	return -1
}

func (r *run) tick(ctx context.Context, s Step, c browser.Control) error {
	on := s.Tick != ""
	if s.Value != nil {
		word := read(strings.NewReplacer("✓", "x", "✔", "x").Replace(*s.Value)).plain
		if on = yes[word]; !on && !no[word] {
			return stop("%q is neither yes nor no", clip(*s.Value, 80))
		}
	}
	if _, err := r.guard.check(c, r.view, c.Names...); err != nil && on {
		return stop("%v", err)
	}
	return r.set(ctx, entry{Control: c, want: tickState(on)}, func() error {
		if c.Checked == on {
			return nil
		}
		return r.session.Click(ctx, c.ID)
	})
}

// clickAll clicks a control, and again for as long as the step says and the page offers it.
func (r *run) clickAll(ctx context.Context, s Step, c browser.Control) error {
	for left := max(s.Repeat, 1); ; {
		if err := r.press(ctx, c, func() error { return r.use(ctx, c, func() error { return r.session.Click(ctx, c.ID) }) }); err != nil {
			return err
		} else if left--; left == 0 {
			return nil
		}
		again, found := r.again(s, c)
		if !found && !r.rested {
			if err := r.look(ctx, browser.Quiet); err != nil {
				return err
			}
			again, found = r.again(s, c)
		}
		if c = again; !found {
			return nil
		}
	}
}

// again finds the control that was just clicked, whose name may count what is left.
func (r *run) again(s Step, last browser.Control) (browser.Control, bool) {
	wording := func(c browser.Control) []string { return slices.DeleteFunc(read(nameOf(c)).words, isNumber) }
	for _, k := range r.search(s).rank(reachable(r.view), 0) {
		if !k.Disabled && k.Opener == 0 && k.Aside == last.Aside && slices.Equal(wording(k.Control), wording(last)) && (k.ID == last.ID && r.view.Document == r.before.Document || k.score >= enough) {
			return k.Control, true
		}
	}
	return last, false
}

// press does what clicks a control, and checks what came of it.
func (r *run) press(ctx context.Context, c browser.Control, action func() error) error {
	used, err := r.guard.check(c, r.view, c.Names...)
	if err != nil {
		return stop("%v", err)
	}
	name := read(nameOf(c))
	if used == nil && r.guard.confirming != nil && name.hasAny(assent) {
		used = r.guard.confirming
	}
	submits := c.Submits || used != nil || c.Leads == "" && (name.says(lasting) || name.hasAny(submitting) && len(r.entries) > 0)
	if err := r.checkEntries(); err != nil && submits {
		return err
	}
	if err := r.checkTraffic(); err != nil {
		return err
	}
	r.before = r.view
	r.submitting.Store(submits)
	defer r.submitting.Store(false)
	r.session.Watch(r.leaving, func(question string) bool { return agrees(question, used) })
	if err := action(); err != nil {
		return err
	}
	quiet := Brief
	if submits {
		quiet = browser.Quiet
	}
	if err := r.look(ctx, quiet); err != nil {
		return err
	}
	r.guard.confirming = used
	return r.checkPress(ctx, c, submits, used)
}
