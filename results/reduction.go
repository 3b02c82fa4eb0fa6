package results

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Reduction holds the tables that follow from a folder's fits or scores, with no further runs.
type Reduction struct {
	Fits       []FitRow
	Comparison []Standing
	// Scores repeats the fits' scores if their values were searched for. A sweep's scores come from its shards.
	Scores []Score
	// Models and Parameters are empty unless simulated people were fitted.
	Models     []RecoveredModel
	Parameters []RecoveredParameter
}

// A Standing is one label's row of the comparison table. Its sums are over the participants that every label has.
type Standing struct {
	Label, Model                 string
	Participants, BestFitted     int
	LogLikelihood, StandardError float64
	AIC, BIC, DeltaBIC           float64
	// These three come from random-effects model selection.
	Frequency, Exceedance, ProtectedExceedance float64
	// Doubt is empty if the error of the scores cannot change the label's place. Otherwise it says why it can, and what would decide the matter.
	Doubt string
}

// Verdict starts with "decided" or "undecided".
func (s *Standing) Verdict() string {
	if s.Doubt == "" {
		return "decided"
	}
	return "undecided " + s.Doubt
}

// A RecoveredModel is one label's fit to a simulated person.
type RecoveredModel struct {
	Fit
	// Best is set if no other label's BIC is lower.
	Best bool
}

// A RecoveredParameter is a value that made a simulated person, and the one that the same label's fit found.
type RecoveredParameter struct {
	FitKey
	Participant, Parameter string
	True, Fitted           float64
}

var (
	standingColumns = []column[Standing]{
		textOf("label", func(s *Standing) string { return s.Label }),
		textOf("model", func(s *Standing) string { return s.Model }),
		countOf("participants", func(s *Standing) int { return s.Participants }),
		numberOf("loglik", func(s *Standing) float64 { return s.LogLikelihood }),
		numberOf("loglik_se", func(s *Standing) float64 { return s.StandardError }),
		numberOf("aic", func(s *Standing) float64 { return s.AIC }),
		numberOf("bic", func(s *Standing) float64 { return s.BIC }),
		numberOf("delta_bic", func(s *Standing) float64 { return s.DeltaBIC }),
		countOf("best_fitted", func(s *Standing) int { return s.BestFitted }),
		numberOf("frequency", func(s *Standing) float64 { return s.Frequency }),
		numberOf("exceedance", func(s *Standing) float64 { return s.Exceedance }),
		numberOf("protected_exceedance", func(s *Standing) float64 { return s.ProtectedExceedance }),
		flagOf("decided", func(s *Standing) bool { return s.Doubt == "" }),
		textOf("verdict", (*Standing).Verdict),
	}
	recoveredModelColumns = []column[RecoveredModel]{
		textOf("source", func(r *RecoveredModel) string { return r.Source }),
		countOf("person", func(r *RecoveredModel) int64 { return r.Number + 1 }),
		textOf("participant", func(r *RecoveredModel) string { return r.Participant }),
		textOf("label", func(r *RecoveredModel) string { return r.Label }),
		numberOf("loglik", func(r *RecoveredModel) float64 { return r.LogLikelihood }),
		numberOf("loglik_se", func(r *RecoveredModel) Optional { return r.StandardError }),
		numberOf("true_loglik", func(r *RecoveredModel) Optional { return r.Truth }),
		numberOf("bic", (*RecoveredModel).BIC),
		flagOf("best", func(r *RecoveredModel) bool { return r.Best }),
		textOf("warnings", func(r *RecoveredModel) string { return strings.Join(r.Warnings, "; ") }),
	}
	recoveredParameterColumns = []column[RecoveredParameter]{
		textOf("label", func(r *RecoveredParameter) string { return r.Label }),
		countOf("person", func(r *RecoveredParameter) int64 { return r.Number + 1 }),
		textOf("participant", func(r *RecoveredParameter) string { return r.Participant }),
		textOf("parameter", func(r *RecoveredParameter) string { return r.Parameter }),
		numberOf("true_value", func(r *RecoveredParameter) float64 { return r.True }),
		numberOf("fitted_value", func(r *RecoveredParameter) float64 { return r.Fitted }),
	}
)

// Reduce writes those of a reduction's tables that have rows, unless the folder has them already.
// With keep, it leaves every sound table as it is stored, and writes only the tables that are missing or damaged.
func (f *Folder) Reduce(layout *Layout, r *Reduction, keep bool) error {
	next := f.manifest
	next.Files = slices.Clone(next.Files)
	w := reductionWriter{f, &next, keep}
	err := cmp.Or(
		replaceTable(w, Fits, layout.fitColumns(), r.Fits),
		replaceTable(w, Comparison, standingColumns, r.Comparison),
		replaceTable(w, ModelRecovery, recoveredModelColumns, r.Models),
		replaceTable(w, ParameterRecovery, recoveredParameterColumns, r.Parameters),
		w.replaceScores(r.Scores))
	if err != nil || !f.staged {
		return err
	}
	return f.commit(&next)
}

type reductionWriter struct {
	*Folder
	next *Manifest
	keep bool
}

func replaceTable[T any](w reductionWriter, table Table, columns []column[T], rows []T) error {
	if len(rows) == 0 && w.next.file(table) == nil {
		return nil
	}
	contents, err := encodeTable(columns, rows)
	if err != nil {
		return err
	}
	return w.replace(table, contents, len(rows))
}

func (w reductionWriter) replaceScores(scores []Score) error {
	rows := NewRows([]Table{Scores})
	for _, score := range scores {
		rows.AddScore(score)
	}
	files, err := rows.Encode()
	if err != nil || len(scores) == 0 {
		return err
	}
	return w.replace(Scores, files[Scores], len(scores))
}

func (w reductionWriter) replace(table Table, contents []byte, rows int) error {
	listed, sum := w.next.file(table), sha256.Sum256(contents)
	if listed != nil && (w.keep || listed.SHA256 == hex.EncodeToString(sum[:])) {
		if reason, err := compare(filepath.Join(w.dir, listed.Path), listed); reason == "" {
			return err
		}
	}
	return w.stageTable(w.next, table, nil, func(to io.Writer) (int64, error) {
		_, err := to.Write(contents)
		return int64(rows), err
	})
}
