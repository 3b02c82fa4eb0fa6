package likelihood

import (
	"context"
	"errors"
	"slices"

	"coinsweep/model"
	"coinsweep/model/random"
)

// Prepare returns a simulation of the experiment at some values, which records some measures.
type Prepare func(values model.Values, measures []string) (model.Simulation, error)

// A stock holds the learners that no ensemble is using, so that their memory is used again.
type stock struct {
	prepare  Prepare
	values   model.Values
	measures []string
	idle     []model.Learner
}

func (s *stock) take() (model.Learner, error) {
	if last := len(s.idle) - 1; last >= 0 {
		learner := s.idle[last]
		s.idle = s.idle[:last]
		return learner, nil
	}
	simulation, err := s.prepare(s.values, s.measures)
	if err != nil {
		return nil, err
	}
	learner, ok := simulation.(model.Learner)
	if !ok {
		return nil, errors.New("the model sets LearnerBytes, but its simulation is not a model.Learner")
	}
	return learner, nil
}

func (s *stock) put(learner model.Learner) { s.idle = append(s.idle, learner) }

// A Sampler runs ensembles of one model's learners, at one set of values. One goroutine uses it at a time.
type Sampler struct {
	noise Noise
	// The pilot's learners are drafts, which are cheaper. Only a replay records measures.
	learners, drafts, recorders *stock
}

// NewSampler returns a sampler for a model that can be stepped. The measures are the ones that a Recorder is shown.
func NewSampler(prepare Prepare, values model.Values, measures []string) *Sampler {
	return &Sampler{
		noise:     NoiseOf(values),
		learners:  &stock{prepare: prepare, values: values},
		drafts:    &stock{prepare: prepare, values: values.Draft()},
		recorders: &stock{prepare: prepare, values: values, measures: measures},
	}
}

// Close releases the sampler's learners.
func (s *Sampler) Close() {
	for _, learner := range slices.Concat(s.learners.idle, s.drafts.idle) {
		learner.Release()
	}
}

// A Recorder is shown the measures of some runs that are drawn given all the responses.
// The shares of one ensemble's runs add up to 1. The series are valid only during the call.
type Recorder func(series []model.Series, share float64) error

// Score returns the estimate of one ensemble of some size. The recorder may be nil, and changes no bit of the estimate.
func (s *Sampler) Score(ctx context.Context, responses Responses, seed random.Seed, size int, record Recorder) (Estimate, error) {
	e, err := s.guided(ctx, responses, seed, size)
	if err != nil {
		return Estimate{}, err
	}
	e.traced = record != nil
	err = e.run(ctx)
	if err == nil && e.traced {
		err = s.replay(ctx, e, record)
	}
	return EstimateOf(e.logLikelihood, size), err
}

// replay draws some of a finished ensemble's learners by their weights, and does their runs again.
func (s *Sampler) replay(ctx context.Context, e *ensemble, record Recorder) error {
	const mostReplays = 64
	learner, err := s.recorders.take()
	if err != nil {
		return err
	}
	defer s.recorders.put(learner)

	replays := min(e.size, mostReplays)
	for k, copies := range e.drawCopies(replays) {
		if copies == 0 {
			continue
		}
		lineage := e.members[k].lineage
		if err := lineage.replay(ctx, learner, len(lineage.noises)); err != nil {
			return err
		}
		if err := record(learner.Series(), float64(copies)/float64(replays)); err != nil {
			return err
		}
	}
	return nil
}

// Forecast runs one ensemble without a guide, since a guide has seen the later responses.
func (s *Sampler) Forecast(ctx context.Context, responses Responses, seed random.Seed, size int) (Forecast, error) {
	e, err := s.unguided(ctx, responses, seed, size)
	if err != nil {
		return nil, err
	}
	f := newForecaster(e)
	e.observe = f.observe
	return f.forecast, e.run(ctx)
}

func (s *Sampler) unguided(ctx context.Context, responses Responses, seed random.Seed, size int) (*ensemble, error) {
	e := &ensemble{responses: responses, noise: s.noise, finalNoise: s.noise, size: size, stock: s.learners, seed: seed}
	if s.noise.variance > 0 {
		return e, nil
	}
	// Each run's best variance is known only at its end. On the way, the best variance of one lone run serves for all.
	lone := &ensemble{responses: responses, noise: gaussian(1), size: 1, stock: s.drafts, seed: seed.For("variance")}
	if err := lone.run(ctx); err != nil {
		return e, err
	}
	e.noise = s.noise.settled(lone.members[0].misfit)
	return e, nil
}

// guided returns an ensemble with a guide, unless the ensemble is too small to be worth a pilot.
func (s *Sampler) guided(ctx context.Context, responses Responses, seed random.Seed, size int) (*ensemble, error) {
	e, err := s.unguided(ctx, responses, seed, size)
	if err != nil || PilotSize(size) == 0 {
		return e, err
	}
	regressions := make(pilot, len(responses.Values))
	first := &ensemble{
		responses: responses, noise: e.noise, finalNoise: e.noise,
		size: PilotSize(size), stock: s.drafts, seed: seed.For("pilot"), observe: regressions.observe,
	}
	if err := first.run(ctx); err != nil {
		return e, err
	}
	e.guide = newGuide(regressions.transitions(), responses, e.noise)
	return e, nil
}

// PilotSize returns the number of draft learners that make the guide for an ensemble. It is 0 for an ensemble without a guide.
func PilotSize(size int) int {
	const leastGuided, least, most = 12, 10, 48
	if size < leastGuided {
		return 0
	}
	return max(least, min(size/4, most))
}
