package results

import (
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"coinsweep/model"
)

// A Prediction is a row of the predictions table, in the data file's units. NaN stands for no value.
type Prediction struct {
	Label, Participant, Group          string
	Trial                              int
	Adaptation, Predicted, PredictedSD float64
	// Forecast and ForecastSD describe the output given only the earlier responses. LogLikelihood is this response's, given those.
	Forecast, ForecastSD, LogLikelihood float64
	Perturbation, Clamp                 float64
	// Outcome is the reward, if there is a Choice.
	Outcome                            float64
	Cue, Context, Choice               string
	Scored, Channel, Stationary, Break bool
	// Own holds the cells of the file's own columns of text, and Number that of its trial column. A group has neither.
	Own    []string
	Number *int64
}

// OwnColumns names the data file's columns that the predictions table carries along.
type OwnColumns struct {
	// Paradigm decides the columns of the schedule.
	Paradigm model.Paradigm
	// Texts are those of the key and the blocks. Trial may be empty.
	Texts []string
	Trial string
}

func paradigmColumns(paradigm model.Paradigm) []column[Prediction] {
	response := func(p *Prediction) float64 { return p.Adaptation }
	outcome := func(p *Prediction) float64 { return p.Outcome }
	cue, context := textOf("cue", func(p *Prediction) string { return p.Cue }), textOf("context", func(p *Prediction) string { return p.Context })
	columns := []column[Prediction]{
		textOf("label", func(p *Prediction) string { return p.Label }),
		textOf("participant", func(p *Prediction) string { return p.Participant }),
		textOf("group", func(p *Prediction) string { return p.Group }),
		countOf("trial", func(p *Prediction) int { return p.Trial }),
		numberOf("adaptation", response),
		numberOf("predicted", func(p *Prediction) float64 { return p.Predicted }),
		numberOf("predicted_sd", func(p *Prediction) float64 { return p.PredictedSD }),
		flagOf("scored", func(p *Prediction) bool { return p.Scored }),
		numberOf("forecast", func(p *Prediction) float64 { return p.Forecast }),
		numberOf("forecast_sd", func(p *Prediction) float64 { return p.ForecastSD }),
		numberOf("trial_loglik", func(p *Prediction) float64 { return p.LogLikelihood }),
	}
	switch paradigm {
	case model.Conditioning:
		columns[responseColumn] = numberOf("response", response)
		return append(columns, numberOf("outcome", outcome), cue, context)
	case model.Choices:
		columns[responseColumn] = textOf("choice", func(p *Prediction) string { return p.Choice })
		return append(columns, numberOf("reward", outcome), cue, context)
	}
	return append(columns,
		numberOf("perturbation", func(p *Prediction) float64 { return p.Perturbation }),
		numberOf("clamp", func(p *Prediction) float64 { return p.Clamp }),
		flagOf("channel", func(p *Prediction) bool { return p.Channel }),
		cue,
		flagOf("stationary", func(p *Prediction) bool { return p.Stationary }),
		flagOf("break", func(p *Prediction) bool { return p.Break }))
}

const responseColumn = 4

// Format 2 lacks the forecast's columns.
const firstForecastColumn, forecastColumns = 8, 3

func predictionColumns(own OwnColumns) []column[Prediction] {
	columns := paradigmColumns(own.Paradigm)
	add := func(name string, kind arrow.DataType, fill func(array.Builder, *Prediction)) {
		for slices.ContainsFunc(columns, func(c column[Prediction]) bool { return strings.EqualFold(c.field.Name, name) }) {
			name = "file_" + name
		}
		columns = append(columns, column[Prediction]{arrow.Field{Name: name, Type: kind, Nullable: true}, fill})
	}
	for k, name := range own.Texts {
		add(name, arrow.BinaryTypes.String, func(b array.Builder, p *Prediction) {
			if p.Own == nil {
				b.AppendNull()
			} else {
				b.(*array.StringBuilder).Append(p.Own[k])
			}
		})
	}
	if own.Trial != "" {
		add(own.Trial, arrow.PrimitiveTypes.Int64, func(b array.Builder, p *Prediction) {
			if p.Number == nil {
				b.AppendNull()
			} else {
				b.(*array.Int64Builder).Append(*p.Number)
			}
		})
	}
	return columns
}

// EncodePredictions returns a shard's file for the predictions table.
func (l *Layout) EncodePredictions(rows []Prediction) ([]byte, error) {
	return encodeTable(l.predictions, rows)
}

// EachPrediction passes on the rows of the predictions table, without their schedule. A choice has no Adaptation.
func (f *Folder) EachPrediction(use func(*Prediction)) error {
	return f.read(Predictions, nil, nil, func(record arrow.Record) error {
		c := record.Columns()
		number := func(column, row int) float64 {
			if numbers, ok := c[column].(*array.Float64); ok {
				return orNaN(numbers, row)
			}
			return math.NaN()
		}
		for row := range int(record.NumRows()) {
			use(&Prediction{
				Label: c[0].(*array.String).Value(row), Participant: c[1].(*array.String).Value(row), Trial: int(c[3].(*array.Int32).Value(row)),
				Adaptation: number(responseColumn, row), Predicted: number(5, row), Scored: c[7].(*array.Boolean).Value(row),
			})
		}
		return nil
	})
}
