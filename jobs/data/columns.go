package data

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"coinsweep/jobs/input"
)

// Roles lists what a column of a data file can mean. Each is also that column's default name.
var Roles = []string{"participant", "group", "trial", "perturbation", "adaptation", "clamp", "feedback", "channel", "cue", "stationary", "break"}

// layout gives the positions of the columns that have each role.
type layout map[string][]int

// one returns the column with a role, or -1.
func (l layout) one(role string) int {
	if len(l[role]) == 0 {
		return -1
	}
	return l[role][0]
}

// width is the number of cells that a row needs.
func (l layout) width() int {
	width := 0
	for _, columns := range l {
		for _, column := range columns {
			width = max(width, column+1)
		}
	}
	return width
}

// headerNames lists the names of which the header must have one.
func (s *Source) headerNames() []string {
	var names []string
	for _, role := range []string{"perturbation", "clamp"} {
		renamed, ok := s.Columns[role]
		if !ok {
			names = append(names, role)
		}
		for _, name := range renamed {
			names = append(names, name.Text)
		}
	}
	return names
}

// findColumns also returns the names of the columns that have no role.
func (s *Source) findColumns(t *Table) (layout, []string, error) {
	l, unused := layout{}, slices.Clone(t.Header)
	for _, role := range Roles {
		for _, name := range s.Columns[role] {
			column := t.Column(name.Text)
			if column < 0 {
				return nil, nil, name.Errorf("%s has no column %q; %s", s.Path, name.Text, input.Suggest(name.Text, t.Header))
			}
			l[role] = append(l[role], column)
			// A column can be both part of the key and the group.
			if role != "participant" || !strings.EqualFold(name.Text, "group") {
				unused[column] = ""
			}
		}
	}
	for _, role := range Roles {
		if _, renamed := s.Columns[role]; !renamed {
			if column := t.Column(role); column >= 0 && unused[column] != "" {
				l[role], unused[column] = []int{column}, ""
			}
		}
		for _, column := range l[role] {
			if err := t.CheckUnique(column); err != nil {
				return nil, nil, err
			}
		}
	}
	unused = slices.DeleteFunc(unused, func(name string) bool { return name == "" })
	return l, unused, s.checkSpelling(t, l, unused)
}

// checkSpelling refuses to ignore a column whose name is nearly that of a missing one.
func (s *Source) checkSpelling(t *Table, l layout, unused []string) error {
	for _, role := range Roles {
		if _, renamed := s.Columns[role]; renamed || l[role] != nil {
			continue
		}
		for _, name := range unused {
			if levenshtein.ComputeDistance(strings.ToLower(name), role) <= 1+len(role)/8 {
				return t.Place.Errorf("column %q is nearly %q; under data in the spec, write columns: {%[2]s: %[1]s} to use it or columns: {%[2]s: []} to ignore it", name, role)
			}
		}
	}
	return nil
}
