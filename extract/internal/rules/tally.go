package rules

import (
	"math"
	"strings"
)

// A tally adds up the evidence about a candidate, in log-odds, with its reasons.
type tally struct {
	sum     float64
	reasons []string
}

// A weight is what one observation counts for, and how to say it.
type weight struct {
	odds   float64
	reason string
}

func (t *tally) add(w weight, observed bool) {
	if observed {
		t.scaled(w, 1)
	}
}

func (t *tally) scaled(w weight, share float64) {
	t.sum += w.odds * share
	if w.reason != "" && share >= 0.5 {
		t.reasons = append(t.reasons, w.reason)
	}
}

// ceiling keeps a rule by itself less sure than markup that nothing contradicts.
const ceiling = 0.9

func (t *tally) confidence() float64 { return ceiling / (1 + math.Exp(-t.sum)) }

func (t *tally) why() string { return strings.Join(t.reasons, ", ") }

// closeness falls from 1 at no distance to a half at the given one.
func closeness(distance, half int) float64 {
	return 1 / (1 + math.Abs(float64(distance))/float64(half))
}

func when(condition bool, score float64) float64 {
	if condition {
		return score
	}
	return 0
}
