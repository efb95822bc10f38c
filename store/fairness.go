package store

import (
	"slices"
	"time"
)

const (
	// assumedSlots sizes the window while no worker is alive.
	assumedSlots = 4
	// lookahead lets an item reach a worker by the time that its turn comes.
	lookahead = 100 * time.Millisecond
	// idleRest is how soon a lane with nothing due is looked at again.
	idleRest = 300 * time.Millisecond
)

// A lane is a job's open items on one host.
type lane struct {
	job     int64
	host    string
	rate    float64       // items a second, or 0
	urgent  bool          // its job is a schedule's
	browser bool          // its items need one
	early   time.Duration // until its next turn
	ready   int           // due items
	granted int
	full    bool // its host has all the slots that it may
}

func (l *lane) interval() time.Duration {
	if l.rate <= 0 || l.host == "" {
		return 0
	}
	return time.Duration(float64(time.Second) / l.rate)
}

// wants reports whether another item is due and its turn is near.
func (l *lane) wants() bool {
	return l.granted < l.ready && l.early+time.Duration(l.granted)*l.interval() <= lookahead
}

// rest is the time until the lane's next turn. It is negative for a lane that was
// passed over for want of room, which keeps its place in the line.
func (l *lane) rest() time.Duration {
	switch {
	case l.ready == 0:
		return idleRest
	case l.granted == 0 && !l.full:
		return -time.Second
	}
	return l.early + time.Duration(l.granted)*l.interval()
}

// load counts the items that are queued or running.
type load struct {
	slots int // of all live workers
	total int
	// browsers are those of all live workers. The items that are theirs count in browsing alone.
	browsers, browsing int
	byJob              map[int64]int
	byHost             map[string]int
}

func (l *load) add(to *lane, count int) {
	if l.byJob[to.job] += count; to.browser {
		l.browsing += count
		return
	}
	l.total += count
	l.byHost[to.host] += count
}

// free is the room in the window, which holds a next item for every slot.
func (l *load) free() int { return 2*l.slots - l.total }

// freeBrowsers holds only one item back, since a page in a browser may take longer than a
// ticket lasts.
func (l *load) freeBrowsers() int { return l.browsers + 1 - l.browsing }

// UrgentSlots is how many more a worker has for schedules, beside its usual ones.
func UrgentSlots(slots int) int { return max(1, slots/8) }

// allot hands out the free room one item at a time, always to the job with the
// least in flight, and in it to the lane that has waited longest. The hosts share
// three quarters of the slots equally, so that slow ones cannot take them all.
// A schedule's job gets its first few items in flight whatever the others hold.
func (l *load) allot(lanes []*lane) {
	line := slices.DeleteFunc(slices.Clone(lanes), func(each *lane) bool { return !each.wants() })
	for _, each := range line {
		l.add(each, 0)
	}
	share := max(1, l.slots*3/4/max(1, len(l.byHost)))
	for len(line) > 0 {
		next := slices.MinFunc(line, func(a, b *lane) int { return l.byJob[a.job] - l.byJob[b.job] })
		at := slices.Index(line, next)
		line = slices.Delete(line, at, at+1)
		if next.browser {
			if l.freeBrowsers() <= 0 {
				continue
			}
		} else if !next.urgent || l.byJob[next.job] >= UrgentSlots(l.slots) {
			if l.free() <= 0 {
				continue
			} else if next.full = next.host != "" && l.byHost[next.host] >= share; next.full {
				continue
			}
		}
		next.granted++
		if l.add(next, 1); next.wants() {
			line = append(line, next)
		}
	}
}
