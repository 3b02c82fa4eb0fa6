package spec

import (
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"coinsweep/jobs"
	"coinsweep/jobs/data"
	"coinsweep/jobs/input"
	"coinsweep/model"
)

// pointTable collects explicit points. A value that a row leaves out is the default.
type pointTable struct {
	info *model.Info
	used []int
	rows []model.Values
	// lines finds each point by its values.
	lines map[string]int
}

// readTable reads a list of points, or a CSV file of them.
func readTable(n node, info *model.Info) jobs.Axis {
	t := pointTable{info: info, lines: map[string]int{}}
	if n.is(yaml.ScalarNode) {
		t.readFile(n)
	} else {
		for _, row := range n.someItems() {
			row.key = "a row of the table"
			values := info.Defaults()
			for _, entry := range row.entries() {
				t.set(values, entry.Place, findParam(entry.Place, entry.key, info), entry.text())
			}
			t.add(values, row.Place)
		}
	}
	if len(t.used) == 0 {
		n.fail("the table gives no values; give it at least one row with one parameter")
	}
	var axis jobs.Axis
	for _, k := range t.used {
		axis.Params = append(axis.Params, info.Params[k].Name)
	}
	for _, row := range t.rows {
		for _, name := range axis.Params {
			axis.Values = append(axis.Values, row.Text(name))
		}
	}
	return axis
}

func (t *pointTable) set(values model.Values, place input.Place, param *model.Param, text string) {
	k := t.info.Param(param.Name)
	values.List[k] = parseValue(place, text, param)
	if !slices.Contains(t.used, k) {
		t.used = append(t.used, k)
	}
}

func (t *pointTable) add(values model.Values, place input.Place) {
	key := strings.Join(values.Changed(), " ")
	if line, taken := t.lines[key]; taken {
		check(place.Errorf("this point is the same as that on line %d; remove one", line))
	}
	if len(t.rows) == jobs.MaxAxis {
		check(place.Errorf("a table has at most %d points; split it", jobs.MaxAxis))
	}
	t.lines[key], t.rows = place.Line, append(t.rows, values)
}

// readFile skips columns of text, which name the rows. Any other column must be a parameter.
func (t *pointTable) readFile(n node) {
	contents, err := n.ReadFile(n.path(), data.MaxFileSize)
	check(err)
	file, err := data.OpenTable(n.path(), contents, paramNames(t.info))
	check(err)
	for column, name := range file.Header {
		if t.info.Param(strings.ToLower(name)) >= 0 {
			check(file.CheckUnique(column))
		} else if _, near := input.Nearest(name, paramNames(t.info)); near && name != "" {
			findParam(file.Place, name, t.info)
		}
	}
	for row, err := range file.Rows(len(file.Header)) {
		check(err)
		if row.Cells == nil {
			break
		}
		values := t.info.Defaults()
		for column, name := range file.Header {
			t.readCell(values, file, row, column, name)
		}
		t.add(values, row.Place)
	}
}

func (t *pointTable) readCell(values model.Values, file *data.Table, row data.Row, column int, name string) {
	number, notNumber := file.Number(row, column)
	isParam := t.info.Param(strings.ToLower(name)) >= 0
	if !isParam && (name == "" || notNumber != nil || math.IsNaN(number)) {
		return
	}
	param, text := findParam(file.Place, name, t.info), row.Text(column)
	if param.Numeric() {
		check(notNumber)
		text = param.Format(number)
	}
	t.set(values, row.Place, param, text)
}
