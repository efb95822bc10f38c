package app

import (
	"os"
	"runtime"
	"sync"
)

// roomForPages spares the collector, which with Go's default would run after nearly every page:
// each leaves megabytes of garbage on a heap that holds little else. Untouched memory costs
// nothing, and unlike a higher GOGC this adds a fixed amount however large the heap grows.
var roomForPages = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 64<<20)
		runtime.KeepAlive(ballast)
	}
})

var ballast []byte
