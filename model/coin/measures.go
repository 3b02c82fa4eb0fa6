package coin

import (
	"slices"

	"coinsweep/model"
	"coinsweep/model/vec"
)

type measure int

const (
	motorOutput measure = iota
	stateFeedback
	averageState
	implicit
	explicit
	probabilityCstar3
	stateCstar3
	gainCstar1
	probabilityCstar1
	stateCstar1
	gainCstar2
	stateCstar2
	contextCount
	measures
)

func describeMeasures() []model.Measure {
	return []model.Measure{
		motorOutput:       {Name: "motor_output", Summary: "The predicted feedback, averaged over contexts"},
		stateFeedback:     {Name: "state_feedback", Summary: "The feedback, on the trials that give any"},
		averageState:      {Name: "average_state", Summary: "The predicted state, averaged over contexts"},
		implicit:          {Name: "implicit", Summary: "motor_output less average_state"},
		explicit:          {Name: "explicit", Summary: "State of the previous trial's most responsible context"},
		probabilityCstar3: {Name: "predicted_probability_cstar3", Summary: "Predicted probability of the most probable context"},
		stateCstar3:       {Name: "state_cstar3", Summary: "State of the most probable context"},
		gainCstar1:        {Name: "kalman_gain_cstar1", Summary: "Kalman gain of the most responsible context"},
		probabilityCstar1: {Name: "predicted_probability_cstar1", Summary: "Predicted probability of the most responsible context"},
		stateCstar1:       {Name: "state_cstar1", Summary: "State of the most responsible context"},
		gainCstar2:        {Name: "kalman_gain_cstar2", Summary: "Kalman gain of the next trial's most probable context"},
		stateCstar2:       {Name: "state_cstar2", Summary: "State of the next trial's most probable context"},
		contextCount:      {Name: "contexts", Summary: "Number of contexts after the trial"},
	}
}

// A recorder holds the series of one run.
type recorder struct {
	series []model.Series
	// values is nil for a measure that is not recorded.
	values [measures][]float64
	// feedbacks counts the trials with feedback so far.
	feedbacks int
}

func newRecorder(names []string, schedule model.Schedule) recorder {
	var r recorder
	for _, name := range names {
		m := measure(slices.IndexFunc(info.Measures, func(m model.Measure) bool { return m.Name == name }))
		series := model.PerTrial(len(schedule))
		if m == stateFeedback {
			series.Cells = slices.DeleteFunc(series.Cells, func(c model.Cell) bool { return schedule[c.Trial-1].Kind == model.Channel })
			series.Values = series.Values[:len(series.Cells)]
		}
		r.series, r.values[m] = append(r.series, series), series.Values
	}
	return r
}

func (r *recorder) wants(these ...measure) bool {
	return slices.ContainsFunc(these, func(m measure) bool { return r.values[m] != nil })
}

func (r *recorder) set(m measure, t int, value float64) {
	if r.values[m] != nil {
		r.values[m][t] = value
	}
}

func (l *learner) setMean(m measure, t int, column func(*block) *vec.F32) {
	if l.values[m] != nil {
		l.values[m][t] = l.mean(column)
	}
}

// recordPrediction takes the measures that come before resampling.
func (l *learner) recordPrediction(t int, output float64) {
	l.set(motorOutput, t, output)
	if l.shared.hasFeedback {
		l.set(stateFeedback, l.feedbacks, float64(l.shared.feedback))
		l.feedbacks++
	}
	if l.wants(averageState, implicit, explicit) {
		readStates(l.blocks, &l.shared)
		average := l.mean(func(b *block) *vec.F32 { return &b.averageState })
		l.set(averageState, t, average)
		l.set(implicit, t, output-average)
		l.setMean(explicit, t, func(b *block) *vec.F32 { return &b.explicit })
	}
	if l.wants(probabilityCstar3, stateCstar3, gainCstar2, stateCstar2) {
		readMostProbable(l.blocks, &l.shared)
		l.setMean(probabilityCstar3, t, func(b *block) *vec.F32 { return &b.probability })
		l.setMean(stateCstar3, t, func(b *block) *vec.F32 { return &b.state })
		if t > 0 {
			l.recordCstar2(t - 1)
		}
	}
}

func (l *learner) recordCstar2(t int) {
	l.setMean(gainCstar2, t, func(b *block) *vec.F32 { return &b.lastGain })
	l.setMean(stateCstar2, t, func(b *block) *vec.F32 { return &b.lastState })
}

// recordInference takes the measures that come after resampling.
func (l *learner) recordInference(t int) {
	if l.wants(gainCstar1, probabilityCstar1, stateCstar1, explicit) {
		readMostResponsible(l.blocks, &l.shared)
		l.setMean(gainCstar1, t, func(b *block) *vec.F32 { return &b.gain })
		l.setMean(probabilityCstar1, t, func(b *block) *vec.F32 { return &b.probability })
		l.setMean(stateCstar1, t, func(b *block) *vec.F32 { return &b.state })
	}
	if l.wants(gainCstar2, stateCstar2) {
		keepStates(l.blocks, &l.shared)
	}
}

func (l *learner) recordContexts(t int) {
	if l.wants(contextCount) {
		countContexts(l.blocks, &l.shared)
		l.setMean(contextCount, t, func(b *block) *vec.F32 { return &b.contextCount })
	}
}

// recordEnd finds the last trial's c*2 by predicting one more trial, without a cue.
func (l *learner) recordEnd() {
	if l.wants(gainCstar2, stateCstar2) {
		l.expect(model.Trial{Kind: model.Channel})
		readMostProbable(l.blocks, &l.shared)
		l.recordCstar2(len(l.schedule) - 1)
	}
}
