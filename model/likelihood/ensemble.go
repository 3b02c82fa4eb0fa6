package likelihood

import (
	"context"
	"encoding/binary"
	"errors"
	"math"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/random"
	"coinsweep/model/vec"
)

// unguidedShare is the chance that a learner ignores the guide for a stretch. Such learners save the ensemble where the guide is wrong.
const unguidedShare = 0.25

// ErrDiverges is the error of learners whose outputs are not numbers.
var ErrDiverges = errors.New("the log-likelihood is not a number, because the output diverges")

// An ensemble is one pass of sequential Monte Carlo over whole learners.
type ensemble struct {
	responses Responses
	// noise has a variance. It weighs the learners on the way, and finalNoise weighs them at the end.
	noise, finalNoise Noise
	// size is the mean number of learners, and guide is nil for an unguided ensemble.
	size  int
	guide guide
	// observe, unless it is nil, is shown each learner's every stretch. Lineages are kept if traced is set.
	observe func(*stretch)
	traced  bool

	stock   *stock
	members []member
	// logLikelihood holds what resampling has taken out of the members' weights.
	logLikelihood float64

	seed     random.Seed
	seedsCut uint64
	draws    random.Streams
	current  stretch
}

// A member is a learner with its weight.
type member struct {
	learner   model.Learner
	logWeight float64
	misfit    misfit
	lineage   *lineage
	// promise is the guide's bonus. share is exp(logWeight + promise), as a share of the ensemble's total.
	promise, share float64
}

// A stretch is a few trials of one learner.
type stretch struct {
	first int
	// logWeight is the learner's before the stretch.
	logWeight float64
	// noises and tookNoise have an entry for each trial. outputs has the next trial's too, if there is one.
	outputs, noises []float64
	tookNoise       []bool
}

// newSeed returns a different seed on each call.
func (e *ensemble) newSeed() random.Seed {
	e.seedsCut++
	seed := e.seed
	binary.LittleEndian.PutUint64(seed[:], binary.LittleEndian.Uint64(seed[:])^e.seedsCut)
	return seed
}

// run takes the ensemble through the experiment, and leaves its estimate in logLikelihood.
func (e *ensemble) run(ctx context.Context) error {
	if err := e.start(ctx); err != nil {
		return err
	}
	trials := len(e.responses.Values)
	for first, end := 0, 0; ; first = end {
		end = e.stretchEnd(first)
		for k := range e.members {
			if err := e.advance(&e.members[k], first, end); err != nil {
				return err
			}
		}
		logMeanWeight, effective := e.weigh(end)
		if !(effective > 0) {
			return ErrDiverges
		}
		if end == trials {
			e.logLikelihood += logMeanWeight
			e.dismiss()
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}

		if wanted := e.sizeAt(end); effective < float64(len(e.members))/2 || e.mustResize(wanted) {
			e.logLikelihood += logMeanWeight
			if err := e.resample(wanted); err != nil {
				return err
			}
		}
	}
}

func (e *ensemble) start(ctx context.Context) error {
	e.draws.Start(e.newSeed().Source())
	for range e.sizeAt(0) {
		learner, err := e.stock.take()
		if err != nil {
			return err
		}
		seed := e.newSeed()
		e.members = append(e.members, member{learner: learner, lineage: e.branch(nil, seed)})
		if err := learner.Reset(ctx, seed); err != nil {
			return err
		}
	}
	return nil
}

// dismiss returns the learners to the stock. The members keep their shares and lineages.
func (e *ensemble) dismiss() {
	for _, m := range e.members {
		e.stock.put(m.learner)
	}
}

func (e *ensemble) sizeAt(t int) int {
	if e.guide == nil {
		return e.size
	}
	return max(1, int(float64(e.size)*e.guide[t].growth))
}

// mustResize is false for a small change, which is not worth the variety that resampling loses.
func (e *ensemble) mustResize(wanted int) bool {
	return 4*wanted <= 3*len(e.members) || 3*wanted >= 4*len(e.members)
}

// A learner takes a whole stretch at one time, while its memory is in the processor's cache. Long stretches
// are therefore faster, but the ensemble can be resampled only between stretches.
const shortestStretch, longestStretch = 3, 16

// stretchEnd ends a stretch once the learners' weights are expected to have parted, or the ensemble should grow.
func (e *ensemble) stretchEnd(first int) int {
	const mostScatter, scatterOfUnguidedResponse = 1, 0.25
	last := min(first+longestStretch, len(e.responses.Values))
	var scatter float64
	for t := first; t < last; t++ {
		if t-first >= shortestStretch && (scatter >= mostScatter || e.mustResize(e.sizeAt(t))) {
			return t
		}
		if e.guide != nil {
			scatter += e.guide[t].scatter
		} else if e.responses.scored(t) {
			scatter += scatterOfUnguidedResponse
		}
	}
	return last
}

// advance takes one learner through a stretch, and weighs it by the responses there.
func (e *ensemble) advance(m *member, first, end int) error {
	s := &e.current
	*s = stretch{first, m.logWeight, s.outputs[:0], s.noises[:0], s.tookNoise[:0]}
	followsGuide := e.guide != nil && e.draws.Uniform(0) > unguidedShare
	// logRatio is ln(q/p) for the stretch's noise, whose density is q under the guide and p under the model.
	var logRatio float64
	for t := first; t < end; t++ {
		output, takesNoise := m.learner.Output(), m.learner.TakesNoise()
		var noise float64
		if takesNoise {
			normal, _ := e.draws.Normals(0)
			noise = float64(normal)
		}
		if takesNoise && e.guide != nil {
			a := &e.guide[t]
			if followsGuide {
				noise = fmath.MulAdd(a.spread, noise, a.meanNoise(output))
			}
			distance := (noise - a.meanNoise(output)) / a.spread
			logRatio += fmath.MulAdd(0.5*(noise-distance), noise+distance, -a.logSpread)
		}
		if err := m.learner.Advance(noise); err != nil {
			return err
		}
		s.outputs = append(s.outputs, output)
		s.noises = append(s.noises, noise)
		s.tookNoise = append(s.tookNoise, takesNoise)
	}

	here := e.responses.misfitOf(e.noise, first, s.outputs)
	m.misfit = m.misfit.plus(here)
	m.logWeight += e.noise.logLikelihood(here)
	if logRatio != 0 {
		// The noise came from a mixture of p and q, so the weight gains p over that mixture.
		m.logWeight -= float64(vec.Log(vec.MulAdd(1-unguidedShare, vec.Exp(vec.Clamp(float32(logRatio), -80, 80)), unguidedShare)))
	}
	if e.traced {
		m.lineage.noises = append(m.lineage.noises, s.noises...)
	}
	if e.observe != nil {
		if end < len(e.responses.Values) {
			s.outputs = append(s.outputs, m.learner.Output())
		}
		e.observe(s)
	}
	return nil
}

// weigh gives each member its share before a trial. It returns the log of the mean weight, and the effective number of learners.
func (e *ensemble) weigh(t int) (logMeanWeight, effective float64) {
	top := math.Inf(-1)
	for k := range e.members {
		m := &e.members[k]
		switch {
		case t == len(e.responses.Values):
			m.promise = e.finalNoise.logLikelihood(m.misfit) - e.noise.logLikelihood(m.misfit)
		case e.guide != nil:
			m.promise = e.guide[t].promise(m.learner.Output())
		}
		top = max(top, m.logWeight+m.promise)
	}

	var sum, squares float64
	for k := range e.members {
		m := &e.members[k]
		m.share = 0
		if gap := m.logWeight + m.promise - top; !(gap < -80) {
			m.share = float64(vec.Exp(float32(gap)))
		}
		sum += m.share
		squares = fmath.MulAdd(m.share, m.share, squares)
	}
	if math.IsNaN(top) || math.IsInf(top, 0) {
		return top, 0
	}
	for k := range e.members {
		e.members[k].share /= sum
	}
	return top + fmath.Log(sum/float64(len(e.members))), sum * sum / squares
}

// drawCopies shares out some places among the members, in proportion to their shares, by systematic sampling.
func (e *ensemble) drawCopies(places int) []int {
	copies := make([]int, len(e.members))
	position, placed := float64(e.draws.Uniform(0)), 0
	for k, m := range e.members {
		position = fmath.MulAdd(m.share, float64(places), position)
		copies[k] = min(int(position), places) - placed
		placed += copies[k]
	}
	return copies
}

// resample replaces the members by some number that weigh the same, once their promise is counted.
// A survivor keeps its learner and its random streams. Its further copies get fresh streams.
func (e *ensemble) resample(size int) error {
	copies, parents := e.drawCopies(size), e.members
	e.members = make([]member, 0, size)
	for k, parent := range parents {
		if copies[k] == 0 {
			e.stock.put(parent.learner)
		}
	}
	for k, parent := range parents {
		parent.logWeight = -parent.promise
		for n := range copies[k] {
			child := parent
			if n > 0 {
				var err error
				if child.learner, err = e.stock.take(); err != nil {
					return err
				}
				seed := e.newSeed()
				child.learner.CopyFrom(parent.learner)
				child.learner.Reseed(seed)
				child.lineage = e.branch(parent.lineage, seed)
			}
			e.members = append(e.members, child)
		}
	}
	return nil
}
