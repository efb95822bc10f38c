package service

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// Describe returns the JSON Schema of a request or a reply.
func Describe[T any]() *jsonschema.Schema {
	described, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Schema](): {Types: []string{"string", "object"}},
	}})
	if err != nil {
		panic(err) // of a type in this program, whatever the input
	}
	return described
}
