package spec

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"coinsweep/jobs"
	"coinsweep/jobs/data"
	"coinsweep/model"
)

type schema = jsonschema.Schema

// Schema describes the specs of some models. Its keys are those that the reader takes. The reader also takes any letter
// case, and checks what depends on more than one value.
func Schema(catalog model.Catalog) *jsonschema.Schema {
	var measures, tasks []string
	entry, task := object(entryKeys, "model"), object(taskKeys)
	for _, m := range catalog {
		entry.AllOf = append(entry.AllOf, paramsWhen("model", m.Info()))
		for _, measure := range m.Info().Measures {
			if measures = append(measures, measure.Name); m.Info().Reads != "" {
				measures = append(measures, jobs.WeightedPrefix+measure.Name)
			}
		}
	}
	for _, t := range catalog.Tasks() {
		if tasks = append(tasks, t.Name); t.Settings != nil {
			task.AllOf = append(task.AllOf, paramsWhen("name", t.Settings))
		}
	}
	entry.Properties["model"], entry.Properties["design"] = word(catalog.Names()...), word("grid", string(jobs.Random), string(jobs.Sobol))
	entry.Properties["points"] = number("integer", 1, jobs.MaxSample)
	task.Properties["blocks"] = oneOrMany(object(slices.Concat(blockKeys, pairingKeys), "trials"))

	fit := object(fitKeys)
	fit.Type, fit.Types = "", []string{"object", "boolean", "null"}
	fit.Properties["level"], fit.Properties["effort"] = word(string(jobs.ByParticipant), string(jobs.ByGroup)), number("number", leastEffort, jobs.MaxEffort)

	refine := object(refineKeys)
	refine.Properties["se"] = number("number", leastError, mostError)
	refine.Properties["max_runs"] = number("integer", 1, jobs.MaxRuns)

	file := object(slices.Concat(slices.Collect(maps.Values(dataKeys))...), "file")
	file.Properties["columns"] = object(slices.Concat(data.Roles(model.Adaptation), data.Roles(model.Conditioning), data.Roles(model.Choices)))
	file.Properties["schedule"] = oneOrMany(object(scheduleKeys))

	root := object(specKeys, "models")
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "coinsweep spec"
	maps.Copy(root.Properties, map[string]*schema{
		"seed": {Type: "integer", Minimum: new(0.0)}, "runs": number("integer", 1, jobs.MaxRuns), "store_runs": {Type: "boolean"}, "fit": fit,
		"data": either(&schema{Type: "string"}, file), "record": oneOrMany(word(slices.Compact(slices.Sorted(slices.Values(measures)))...)),
		"task": oneOrMany(ref("task")), "models": oneOrMany(ref("entry")), "refine": refine,
	})
	span := object(append([]string{"fit"}, rangeKeys...))
	span.Properties["scale"], span.Properties["steps"] = word("linear", "log"), number("integer", 1, jobs.MaxAxis)
	root.Definitions = map[string]*schema{"task": either(word(tasks...), task), "entry": either(word(catalog.Names()...), entry), "range": span}
	return root
}

// paramsWhen describes the params of an object whose key has some name.
func paramsWhen(key string, info *model.Info) *schema {
	params := object(nil)
	params.Type, params.Types = "", []string{"object", "null"}
	for k := range info.Params {
		p := &info.Params[k]
		value := map[model.Kind]*schema{
			model.Real: number("number", p.Min, p.Max), model.Integer: number("integer", p.Min, p.Max), model.Bool: {Type: "boolean"}, model.Choice: word(p.Choices...),
		}[p.Kind]
		described := oneOrMany(value)
		if described.Description = p.Summary; p.Numeric() {
			described.AnyOf = append(described.AnyOf, ref("range"))
		}
		if described.Default = json.RawMessage(p.Format(p.Default)); p.Kind == model.Choice {
			described.Default, _ = json.Marshal(p.Format(p.Default)) // text always can be
		}
		params.Properties[p.Name] = described
	}
	return &schema{
		If:   &schema{Properties: map[string]*schema{key: word(info.Name)}, Required: []string{key}},
		Then: &schema{Properties: map[string]*schema{"params": params}},
	}
}

// object lets its keys hold anything, until they are described.
func object(keys []string, required ...string) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{}, Required: required, AdditionalProperties: &schema{Not: &schema{}}}
	for _, key := range keys {
		s.Properties[key] = &schema{}
	}
	return s
}

func word(choices ...string) *schema {
	s := &schema{}
	for _, choice := range choices {
		s.Enum = append(s.Enum, choice)
	}
	return s
}

func number(kind string, low, high float64) *schema {
	return &schema{Type: kind, Minimum: &low, Maximum: &high}
}

func ref(name string) *schema         { return &schema{Ref: "#/definitions/" + name} }
func either(forms ...*schema) *schema { return &schema{AnyOf: forms} }
func oneOrMany(item *schema) *schema {
	return either(item, &schema{Type: "array", Items: item.CloneSchemas()})
}
