package vocab

import (
	"strings"
	"testing"
)

// An accent sends a name down the general path, and is then folded away.
func FuzzFoldNameAgreesWithItsQuickPath(f *testing.F) {
	for _, name := range []string{"product__oldPrice", "XMLPrice2Go", "--a  b--", "h2", "a[1]@`{"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if general := strings.TrimSpace(strings.TrimSuffix(FoldName(name+" é"), "e")); isASCII(name) && FoldName(name) != general {
			t.Errorf("%q: %q and %q", name, FoldName(name), general)
		}
	})
}
