//go:build unix

package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet/pqarrow"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func absolute(path string) string { return must(filepath.Abs(path)) }

// A lab is a folder with the bundled data, in which a test uses the program as a user would.
type lab struct {
	*testing.T
	dir, program string
}

func newLab(t *testing.T) *lab {
	t.Parallel()
	l := &lab{t, t.TempDir(), must(os.Executable())}
	l.write("people.csv", string(must(os.ReadFile("../../examples/heald2021-recovery.csv"))))
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) write(name, contents string) {
	check(os.WriteFile(l.path(name), []byte(contents), 0o666))
}

func (l *lab) read(name string) string { return string(must(os.ReadFile(l.path(name)))) }

// command takes leading NAME=VALUE words as the environment.
func (l *lab) command(words ...string) *exec.Cmd {
	first := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	cmd := exec.CommandContext(l.Context(), l.program, words[first:]...)
	cmd.Dir, cmd.Env = l.dir, slices.Concat(os.Environ(), words[:first], []string{asProgram + "=1"})
	return cmd
}

const killed = -1

type output struct{ out, log string }

// expect runs the program and checks its exit code.
func (l *lab) expect(code int, words ...string) output {
	l.Helper()
	var out, log bytes.Buffer
	_ = os.Remove(l.path(runLog))
	cmd := l.command(words...)
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != code {
		l.Fatalf("%q: %v, want exit code %d\n%s%s", words, err, code, &out, &log)
	}
	return output{out.String(), log.String()}
}

// sweep runs a spec into a folder, and expects success.
func (l *lab) sweep(spec, dir string, flags ...string) output {
	l.Helper()
	l.write("spec.yaml", spec)
	return l.expect(exitDone, append([]string{"run", "spec.yaml", "--out", dir}, flags...)...)
}

// coinRuns counts those that the last command started.
func (l *lab) coinRuns() int { return len(l.read(runLog)) }

func (l *lab) contains(text string, wanted ...string) {
	l.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			l.Errorf("%q is not in:\n%.4000s", want, text)
		}
	}
}

// A row spells each of its cells exactly.
type row map[string]string

const null = array.NullValueStr

func (r row) number(column string) float64 { return must(strconv.ParseFloat(r[column], 64)) }

// rows reads every file of a table, as pandas would.
func (l *lab) rows(table string) []row {
	var rows []row
	for _, path := range slices.Concat(must(filepath.Glob(l.path(table+".parquet"))), must(filepath.Glob(l.path(table+"/*")))) {
		contents := must(pqarrow.ReadTable(context.Background(), bytes.NewReader(must(os.ReadFile(path))), nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator))
		for records := array.NewTableReader(contents, 0); records.Next(); {
			record := records.Record()
			for k := range int(record.NumRows()) {
				r := row{}
				for c, column := range record.Columns() {
					r[record.ColumnName(c)] = strings.Clone(column.ValueStr(k))
				}
				rows = append(rows, r)
			}
		}
	}
	return rows
}

// sameTables checks that two folders have the same rows, bit for bit, and match their manifests.
func (l *lab) sameTables(dir, other string) {
	l.Helper()
	sorted := func(table string) []string {
		var lines []string
		for _, r := range l.rows(table) {
			lines = append(lines, fmt.Sprint(r))
		}
		slices.Sort(lines)
		return lines
	}
	for _, table := range []string{"/points", "/trials", "/runs", "/scores", "/fits", "/comparison", "/predictions", "/model_recovery", "/parameter_recovery"} {
		if got, want := sorted(dir+table), sorted(other+table); !reflect.DeepEqual(got, want) || table == "/points" && len(got) == 0 {
			l.Errorf("%s (%d rows) differs from %s (%d rows)", dir+table, len(got), other+table, len(want))
		}
	}
	if verified := l.expect(exitDone, "verify", dir); strings.Contains(verified.out, "incomplete") {
		l.Error(verified.out)
	}
}

// need skips a test for want of something, unless it runs in CI, which has everything.
func need(t *testing.T, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("COINSWEEP_TEST_EVERYTHING") != "" {
		t.Fatalf("%s is missing: %v", what, err)
	} else if err != nil {
		t.Skipf("needs %s: %v", what, err)
	}
}
