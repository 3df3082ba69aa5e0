package config

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

const committedSchema = "../../" + SchemaFile

func TestCommittedSchemaIsCurrent(t *testing.T) {
	want, err := Schema()
	require.NoError(t, err)
	got, err := os.ReadFile(committedSchema)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, got), "run: go run . init --schema > "+SchemaFile)
}

func validateAsAnEditorDoes(t *testing.T, text []byte) error {
	compiled, err := jsonschema.NewCompiler().Compile(committedSchema)
	require.NoError(t, err)
	var document any
	require.NoError(t, yaml.Unmarshal(text, &document))
	asJSON, err := json.Marshal(document)
	require.NoError(t, err)
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	require.NoError(t, err)
	return compiled.Validate(instance)
}

func TestSchemaAcceptsTheExampleConfigs(t *testing.T) {
	files, err := filepath.Glob("../../examples/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	files = append(files,
		"testdata/full.yaml", "../cli/starter.yaml", "../../deploy/reckon.yaml", "../../deploy/production/config/reckon.yaml")
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.NoError(t, validateAsAnEditorDoes(t, text), file)
	}
}

func TestSchemaAcceptsANumberAsThePathOfRecords(t *testing.T) {
	assert.NoError(t, validateAsAnEditorDoes(t, []byte(inRoute("records: 0"))))
}

func TestSchemaRefusesMistakes(t *testing.T) {
	for _, text := range []string{
		"timezone: UTC", "streams: {a/b: {}}", inStream("retension: {}"), inStream("batch: {interval: 5}"),
		inStream("batch: {max_messages: many}"), inRoute("preset: kepwear"),
	} {
		assert.Error(t, validateAsAnEditorDoes(t, []byte(text)), text)
	}
}

func TestTheManualNamesEveryKeyOutsideRoutes(t *testing.T) {
	manual, err := os.ReadFile("../../docs/configuration.md")
	require.NoError(t, err)
	var visit func(reflect.Type)
	visit = func(of reflect.Type) {
		switch {
		case isScalar(of):
		case of.Kind() != reflect.Struct:
			visit(of.Elem())
		default:
			for _, f := range fieldsOf(of) {
				assert.Regexp(t, "[`.]"+f.key+"[`.]", string(manual))
				if f.key != "routes" {
					visit(f.Type)
				}
			}
		}
	}
	visit(reflect.TypeFor[Config]())
}
