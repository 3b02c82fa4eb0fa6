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
}

// PointColumns is the layout of a points table: one column for each parameter of some models.
type PointColumns struct {
	schema *arrow.Schema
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

// NewPointColumns gives parameters with the same name one column, and so needs them to have one kind.
func NewPointColumns(models []*model.Info) (*PointColumns, error) {
	fields := slices.Clone(pointFields)
	for _, info := range models {
		for _, p := range info.Params {
			k := slices.IndexFunc(fields, func(f arrow.Field) bool { return f.Name == p.Name })
			if k < 0 {
				fields = append(fields, arrow.Field{Name: p.Name, Type: paramTypes[p.Kind], Nullable: true})
			} else if k < len(pointFields) || fields[k].Type != paramTypes[p.Kind] {
				return nil, fmt.Errorf("the parameter %s of %s has the name of another kind of column in %s; rename it", p.Name, info.Name, Points.Path())
			}
		}
	}
	c := &PointColumns{schema: arrow.NewSchema(fields, nil), params: map[string][]int{}}
	for _, info := range models {
		c.params[info.Name] = nil
		for _, field := range fields[len(pointFields):] {
			c.params[info.Name] = append(c.params[info.Name], info.Param(field.Name))
		}
	}
	return c, nil
}

func (c *PointColumns) write(points iter.Seq[Point], write writeFunc) error {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, c.schema)
	for point := range points {
		info := point.Values.Info
		for k, value := range [...]string{point.ID, info.Name, point.Label, point.Task} {
			builder.Field(k).(*array.StringBuilder).Append(value)
		}
		for k, param := range c.params[info.Name] {
			appendValue(builder.Field(len(pointFields)+k), point.Values, param)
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
