package main

// wrongLabels names, by page, the fields whose labels are surely wrong. They are left out
// of training, and still count in every figure.
var wrongLabels = map[string][]string{
	// Labelled as having no price, which each shows beside its buy button.
	"pages/epicgames-0240f48a.html.gz": {"price"},
	"pages/epicgames-21e4de0d.html.gz": {"price"},
	"pages/epicgames-c39cecdc.html.gz": {"price"},
	// A thousands dot was read as a decimal point.
	"pages/puntoticket-022.html.gz": {"price"},
	"pages/puntoticket-038.html.gz": {"price"},
}
