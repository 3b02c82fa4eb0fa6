package results

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"coinsweep/model"
)

// A Point is a row of the points table.
type Point struct {
	ID, Label, Task string
	Values          model.Values
	// Design and Number place it among the finished points.
	Design int
	Number int64
	// Settings has those of its task that the spec names.
	Settings map[string]float64
}

// A Layout holds the columns that depend on a folder's models and data.
type Layout struct {
	points *arrow.Schema
	// settings are the tasks', whose columns come last.
	settings    []string
	predictions []column[Prediction]
	// params gives, for each model and each column of parameters, the model's parameter or -1.
	params map[string][]int
}

var (
	pointFields = []arrow.Field{text("point_id"), text("model"), text("label"), text("task")}
	paramTypes  = map[model.Kind]arrow.DataType{
		model.Real: arrow.PrimitiveTypes.Float64, model.Integer: arrow.PrimitiveTypes.Int64,
		model.Bool: arrow.FixedWidthTypes.Boolean, model.Choice: arrow.BinaryTypes.String,
	}
)

// NewLayout gives parameters with the same name one column, and so needs them to have one kind.
func NewLayout(models []*model.Info, settings []string, own OwnColumns) (*Layout, error) {
	fields := slices.Clone(pointFields)
	for _, info := range models {
		for _, p := range info.Params {
			k := slices.IndexFunc(fields, func(f arrow.Field) bool { return f.Name == p.Name })
			if k < 0 && !IsFitColumn(p.Name) {
				fields = append(fields, arrow.Field{Name: p.Name, Type: paramTypes[p.Kind], Nullable: true})
			} else if k < len(pointFields) || fields[k].Type != paramTypes[p.Kind] {
				return nil, fmt.Errorf("the parameter %s of %s has the name of another kind of column; rename it", p.Name, info.Name)
			}
		}
	}
	withSettings := slices.Clone(fields)
	for _, name := range settings {
		withSettings = append(withSettings, optional(number("task_"+name)))
	}
	l := &Layout{points: arrow.NewSchema(withSettings, nil), settings: settings, predictions: predictionColumns(own), params: map[string][]int{}}
	for _, info := range models {
		l.params[info.Name] = nil
		for _, field := range fields[len(pointFields):] {
			l.params[info.Name] = append(l.params[info.Name], info.Param(field.Name))
		}
	}
	return l, nil
}

// WithOwnColumns returns the layout for a data file with other columns of its own.
func (l Layout) WithOwnColumns(own OwnColumns) *Layout {
	l.predictions = predictionColumns(own)
	return &l
}

func (l *Layout) schema(table Table) *arrow.Schema {
	if table == Predictions {
		return schemaOf(l.predictions)
	}
	return schemas[table]
}

func (l *Layout) writePoints(points iter.Seq[Point], write writeFunc) error {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, l.points)
	for point := range points {
		info := point.Values.Info
		for k, value := range [...]string{point.ID, info.Name, point.Label, point.Task} {
			builder.Field(k).(*array.StringBuilder).Append(value)
		}
		for k, param := range l.params[info.Name] {
			appendValue(builder.Field(len(pointFields)+k), point.Values, param)
		}
		for k, name := range l.settings {
			value, named := point.Settings[name]
			builder.Field(l.points.NumFields()-len(l.settings)+k).(*array.Float64Builder).AppendValues([]float64{value}, []bool{named})
		}
		if builder.Field(0).Len() == batchRows {
			if err := write(builder.NewRecord()); err != nil {
				return err
			}
		}
	}
	if builder.Field(0).Len() == 0 {
		return nil
	}
	return write(builder.NewRecord())
}

func appendValue(column array.Builder, values model.Values, param int) {
	if param < 0 || math.IsNaN(values.List[param]) {
		column.AppendNull()
		return
	}
	switch value := values.List[param]; column := column.(type) {
	case *array.Float64Builder:
		column.Append(value)
	case *array.Int64Builder:
		column.Append(int64(value))
	case *array.BooleanBuilder:
		column.Append(value != 0)
	case *array.StringBuilder:
		column.Append(values.Info.Params[param].Format(value))
	}
}
