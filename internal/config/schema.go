package config

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/internal/model/rules"
)

// SchemaFile is the name under which editors find the JSON Schema beside a config.
const SchemaFile = "reckon.schema.json"

// schema is the part of JSON Schema draft 7 that describes a config.
type schema struct {
	Draft       string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Const       *int               `json:"const,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Patterned   map[string]*schema `json:"patternProperties,omitempty"`
	Names       *schema            `json:"propertyNames,omitempty"`
	// Others is false or a *schema.
	Others any `json:"additionalProperties,omitempty"`
}

const variablePattern = `\$\{.+\}`

// Schema returns the config's JSON Schema, made from the same tags that the loader reads.
// It checks shapes and names; only the loader checks everything.
func Schema() ([]byte, error) {
	root := schemaOf(reflect.TypeFor[Config](), "")
	root.Draft, root.Title = "http://json-schema.org/draft-07/schema#", "Reckon's config"
	root.Type, root.Required = []string{"object"}, []string{"streams"}
	root.Patterned = map[string]*schema{`^(x-|\$schema$)`: {}}
	root.Properties["streams"].Names = &schema{Pattern: streamName.String()}
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func schemaOf(t reflect.Type, key string) *schema {
	switch {
	case t == reflect.TypeFor[*TLS]():
		s := schemaOf(t.Elem(), key)
		s.Type, s.Pattern = append(s.Type, "boolean", "string"), variablePattern
		return s
	case t.Kind() == reflect.Pointer:
		return schemaOf(t.Elem(), key)
	case isScalar(t):
		return scalarSchema(t, key)
	case t.Kind() == reflect.Slice && isScalar(t.Elem()):
		item := ofTypes("", "string", "number", "boolean", "null")
		return &schema{Type: []string{"array", "string", "number", "null"}, Items: item}
	case t.Kind() == reflect.Slice:
		return &schema{Type: []string{"array", "null"}, Items: schemaOf(t.Elem(), key)}
	case t.Kind() == reflect.Map:
		return &schema{Type: []string{"object", "null"}, Others: schemaOf(t.Elem(), key)}
	}
	s := &schema{Type: []string{"object", "null"}, Properties: map[string]*schema{}, Others: false}
	for _, f := range fieldsOf(t) {
		property := schemaOf(f.Type, f.key)
		if enum := f.Tag.Get("enum"); enum != "" {
			property = &schema{AnyOf: []*schema{{Enum: strings.Split(enum, ",")}, ofTypes(variablePattern, "string")}}
			for _, choice := range property.AnyOf[0].Enum {
				// An editor reads it as a number, unless it is quoted.
				if number, err := strconv.Atoi(choice); err == nil {
					property.AnyOf = append(property.AnyOf, &schema{Const: &number})
				}
			}
		}
		property.Description = f.Tag.Get("doc")
		s.Properties[f.key] = property
	}
	if slices.Contains(sectionsThatMayBeOff, t) {
		s.Type, s.Pattern = append(s.Type, "string", "boolean"), "^off$"
	}
	return s
}

// ofTypes allows the given JSON types. The pattern, if there is one, applies to strings only.
func ofTypes(pattern string, types ...string) *schema { return &schema{Type: types, Pattern: pattern} }

// scalarSchema lets a variable stand for any value.
func scalarSchema(t reflect.Type, key string) *schema {
	switch reflect.Zero(t).Interface().(type) {
	case rules.Duration:
		pattern := `^([0-9.]+ *[a-zµ]+ *)+$|` + variablePattern
		if slices.Contains(mayBeOff, key) {
			return ofTypes("^off$|"+pattern, "string", "boolean")
		}
		return ofTypes(pattern, "string")
	case rules.Size:
		return ofTypes(`^[0-9.]+ *([kKmMgG]i?)?[bB]?$|`+variablePattern, "string", "integer")
	case time.Time:
		return ofTypes(`^[0-9]{4}-[0-9]{2}-[0-9]{2}|`+variablePattern, "string")
	case rules.Reading:
		return ofTypes("", "number", "boolean", "string")
	case bool:
		return ofTypes(variablePattern, "boolean", "string")
	case float64:
		return ofTypes(variablePattern, "number", "string")
	case int, int64:
		return ofTypes(variablePattern, "integer", "string")
	default:
		return ofTypes("", "string", "number")
	}
}
