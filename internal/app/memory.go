package app

import (
	"os"
	"sync"
)

// RoomForPages spares the collector, which with Go's default would run after nearly every page:
// each leaves megabytes of garbage on a heap that holds little else. Untouched memory costs
// nothing, and unlike a higher GOGC this adds a fixed amount however large the heap grows.
var RoomForPages = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 64<<20)
	}
})

var ballast []byte //nolint:unused // it only has to stay reachable
