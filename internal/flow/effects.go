package flow

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/browser"
	"github.com/sluice/sluice/internal/fetch"
	"github.com/sluice/sluice/internal/input"
)

// effects is what a run has done so far, to hold the page against.
type effects struct {
	before       browser.View    // the last click
	pressed      browser.Control // by it
	acting       bool            // its effect is being checked
	entries      []entry         // since the last submission
	openedDialog bool            // the one that is open is the last click's doing
	wrote        bool            // the last click sent a request that changes something

	submitted []string // texts that were typed, and then submitted
	arrived   bool     // one of them was seen in a request, or came back on the page
	deleted   []warrant
}

// filling returns the form of the last entry that is still on the page.
func (r *run) filling() (form int, ok bool) {
	for _, e := range slices.Backward(r.entries) {
		if now, found := e.in(r.view); found {
			return now.Form, true
		}
	}
	return 0, false
}

// checkEntries notices a value that the page has changed since it was entered.
func (r *run) checkEntries() error {
	for _, e := range r.entries {
		if now, found := e.in(r.view); found && !e.heldIn(r.view) {
			return stop("the page has changed %q to %q since it was set", nameOf(e.Control), clip(stateOf(now), 80))
		}
	}
	return nil
}

// checkTraffic reads what the page has asked for and said since the last time. Of the requests
// that fail, those for other sites, such as counters, do not matter.
func (r *run) checkTraffic() error {
	exchanges, dialogs := r.session.Events()
	for _, d := range dialogs {
		if d.Refused {
			return stop("the page asked %q, which the request does not answer", clip(d.Text, 200))
		} else if read(d.Text).says(complaints) {
			return stop("the page says %q", clip(d.Text, 200))
		}
	}
	for _, e := range exchanges {
		carries := slices.ContainsFunc(r.typed(), func(text string) bool { return e.Left && isIn(text, e) })
		r.arrived = r.arrived || carries && e.Failure == nil
		own := e.IsPage || carries || e.IsData && fetch.SameSite(r.before.URL, e.URL) && (e.Writes() || r.acting)
		r.wrote = r.wrote || own && e.Writes()
		if e.Failure == nil || !own {
			continue
		}
		if refusal, ok := errors.AsType[*fetch.Refusal](e.Failure); ok && refusal.Code == http.StatusUnauthorized {
			return ErrLogin
		} else if ok && refusal.Code == 0 {
			return &Stop{Refusal: *refusal}
		}
		failure := stop("%v%s", e.Failure, r.complaint())
		failure.Passing, _ = errors.AsType[*fetch.Later](e.Failure)
		return failure
	}
	return nil
}

func (r *run) typed() []string {
	texts := slices.Clone(r.submitted)
	for _, e := range r.entries {
		if e.Role == browser.Field && e.Type != "date" && input.Spelling(e.want) != "" {
			texts = append(texts, e.want)
		}
	}
	return texts
}

// isIn looks for a text in a request, however that is encoded.
func isIn(text string, e browser.Exchange) bool {
	sent := e.URL + " " + string(e.Body)
	decoded, _ := url.QueryUnescape(sent) // or it is not encoded so
	return strings.Contains(input.Spelling(decoded+strings.ReplaceAll(sent, `\n`, "")), input.Spelling(text))
}

// complaint quotes an error that the page has put up since the last click, or returns "".
func (r *run) complaint() string {
	for _, c := range r.view.Controls {
		was, _ := entry{Control: c, document: r.view.Document}.in(r.before)
		if c.Problem != "" && (c.Problem != was.Problem || r.submitting.Load() && c.Form == r.pressed.Form) {
			return ": " + clip(nameOf(c), 80) + ": " + c.Problem
		}
	}
	said := without(r.view.Errors, r.before.Errors)
	if r.wrote || r.submitting.Load() && !read(nameOf(r.pressed)).hasAny(harmless) && r.view.URL == r.before.URL {
		said = append(said, slices.DeleteFunc(without(r.view.Notices, r.before.Notices), func(notice string) bool {
			for _, text := range r.typed() {
				notice = strings.ReplaceAll(notice, text, "")
			}
			return !read(notice).says(complaints)
		})...)
	}
	if len(said) == 0 {
		return ""
	}
	return ": " + clip(said[0], 200)
}

func (r *run) changed() bool {
	state := func(a, b browser.Control) bool {
		return a.Role == b.Role && stateOf(a) == stateOf(b) && a.Expands == b.Expands && a.Disabled == b.Disabled && (a.Opener == 0) == (b.Opener == 0) && a.Problem == b.Problem
	}
	return r.view.URL != r.before.URL || !slices.Equal(r.view.Lines, r.before.Lines) || !slices.EqualFunc(r.view.Controls, r.before.Controls, state)
}

func (r *run) checkPage() error {
	if err := r.checkTraffic(); err != nil {
		return err
	}
	_, hadLogin := loginForm(r.before)
	if _, login := loginForm(r.view); login && !hadLogin {
		return ErrLogin
	} else if complaint := r.complaint(); complaint != "" {
		return stop("the page shows an error%s", complaint)
	}
	return nil
}

// checkPress makes sure that a click did something, and nothing went wrong.
func (r *run) checkPress(ctx context.Context, c browser.Control, submits bool, used *warrant) error {
	r.pressed, r.wrote, r.acting = c, false, true
	defer func() { r.acting = false }()
	var failure error
	changed, err := r.await(ctx, func() bool {
		failure = r.checkPage()
		return failure != nil || r.changed()
	})
	if err != nil || failure != nil {
		return cmp.Or(err, failure)
	} else if !changed {
		return stop("the page did not change")
	}
	isModal := func(c browser.Control) bool { return c.Layer == browser.Modal }
	r.openedDialog = slices.ContainsFunc(r.view.Controls, isModal) && (r.openedDialog || !slices.ContainsFunc(r.before.Controls, isModal))
	if used != nil && used.harm == "delete" {
		r.deleted = append(r.deleted, *used)
	}
	if submits {
		r.submitted, r.entries = r.typed(), nil
		shown := r.view.Lines // a search may only hide lines
		if read(nameOf(c)).says(lasting) {
			shown = without(shown, r.before.Lines)
		}
		page := input.Spelling(r.view.URL + strings.Join(shown, ""))
		r.arrived = r.arrived || slices.ContainsFunc(r.submitted, func(text string) bool { return strings.Contains(page, input.Spelling(text)) })
	}
	return nil
}

func (r *run) expect(ctx context.Context, text string) error {
	shown, err := r.await(ctx, func() bool { return contains(read(strings.Join(r.view.Lines, " ")).plain, read(text).plain) })
	if err == nil && !shown {
		return stop("the page does not show it%s", r.complaint())
	}
	return err
}

// finish holds the end state against what was asked for.
func (r *run) finish(ctx context.Context) error {
	if !r.rested {
		if err := r.look(ctx, browser.Quiet); err != nil {
			return err
		}
	}
	if err := cmp.Or(r.checkPage(), r.checkEntries()); err != nil {
		return err
	}
	if len(r.submitted) > 0 && !r.arrived {
		return stop("nothing that was typed was sent to the site or shown by the page")
	}
	for _, w := range r.deleted {
		gone, err := r.await(ctx, func() bool {
			return !slices.ContainsFunc(r.view.Controls, func(c browser.Control) bool {
				return slices.ContainsFunc(c.Names, func(name string) bool { return harmOf(name) == w.harm }) && borneOut(slices.DeleteFunc(slices.Clone(w.target), framing.has), c)
			})
		})
		if err != nil {
			return err
		} else if !gone {
			return stop("what was to be deleted is still on the page")
		}
	}
	return nil
}
