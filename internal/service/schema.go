package service

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/sluice/sluice/extract"
)

// special has the types that encode otherwise than their fields say, or that hold themselves.
var special = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[Schema]():           {Types: []string{"string", "object"}},
	reflect.TypeFor[json.RawMessage]():  {},
	reflect.TypeFor[int64]():            {Type: "integer", Format: "int64"},
	reflect.TypeFor[extract.Status]():   {Type: "string", Description: "one of " + strings.Join(itemStatuses, ", ")},
	reflect.TypeFor[time.Time]():        {Type: "string", Format: "date-time"},
	reflect.TypeFor[extract.Evidence](): evidence(evidence(nil)),
}

func evidence(runnerUp *jsonschema.Schema) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Required: []string{"tier", "place", "text", "confidence"}, Properties: map[string]*jsonschema.Schema{
		"tier": {Type: "string"}, "place": {Type: "string"}, "text": {Type: "string"}, "confidence": {Type: "number"}, "why": {Type: "string"},
	}}
	if runnerUp != nil {
		s.Properties["runner_up"] = runnerUp
	}
	return s
}

// Describe returns the JSON Schema of a request or a reply.
func Describe[T any]() *jsonschema.Schema {
	described, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: special})
	if err != nil {
		panic(err) // of a type in this program, whatever the input
	}
	return described
}
