package product

import (
	"slices"
	"testing"
)

func TestTheEmbeddedModelsHaveTheFeaturesOfTheCode(t *testing.T) {
	for _, d := range Decisions {
		var names []string
		for _, column := range d.Columns() {
			if slices.Contains(names, column.Name) {
				t.Errorf("%s has two features named %s", d, column.Name)
			}
			names = append(names, column.Name)
		}
		if model := ModelsOf(t.Context())[d]; model == nil || !slices.Equal(model.Features, names) {
			t.Errorf("the model for %s has other features: fit it again, as docs/accuracy.md says", d)
		}
	}
}
