package extract

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/dom"
)

// How much a shell shows at most: a menu, a footer and "Loading". One that gave a valid
// record, from its title say, shows less.
const (
	maxShellText      = 400
	maxValidShellText = 60
	// maxShellScore is that of a record with a name and little else.
	maxShellScore = 0.7
)

// markShell also drops a record that rests on the shell's title alone, which names the site.
func markShell(doc *dom.Document, record Record) Record {
	if record.Status == StatusBlocked || record.Status == StatusNotFound {
		return record
	}
	if record.Shell = isShell(doc, record); record.Shell && record.Tier == TierRules && len(record.Evidence) == 1 && doc.H1() == nil {
		for _, only := range record.Evidence {
			if only.Text != "" && strings.Contains(doc.Title, only.Text) && !strings.Contains(doc.Shown(), only.Text) {
				return Record{Status: StatusEmpty, Reason: "the page has nothing but a title", Shell: true}
			}
		}
	}
	return record
}

// isShell recognises a page whose content is left to its scripts.
func isShell(doc *dom.Document, record Record) bool {
	most := maxShellText
	if record.Status == StatusOK {
		most = maxValidShellText
	}
	return len(doc.Shown()) <= most && (record.Status != StatusOK || record.Score <= maxShellScore) &&
		slices.ContainsFunc(doc.Scripts, func(s dom.Script) bool { return !strings.Contains(s.Tag, "json") })
}
