package coin

import (
	"slices"

	"coinsweep/model/random"
	"coinsweep/model/vec"
)

// A block holds sixteen particles, one in each lane of its columns.
type block struct {
	particle
	// novel is the context that has not been met yet. It has no counts or sums.
	novel context

	// live is 0 in the lanes beyond the last particle, and otherwise 1.
	live    vec.F32
	streams random.Streams
	// transitionTotal normalises the priors before the cue is taken into account.
	transitionTotal   vec.F32
	logWeight, weight vec.F32
	readings

	// context is zero in each lane from that particle's number of contexts on.
	context []context
	// cueWeights holds the global weight of each cue seen, then that of a new cue.
	cueWeights []vec.F32
	_          [16]byte // keeps the next block's columns on cache lines
}

// particle holds the columns that resampling copies, beside those of the contexts.
type particle struct {
	// contexts is the number met so far, and current the last one, from 0.
	contexts, current vec.I32
	// Global weights are kept unnormalised. These factors turn them into alpha times a probability.
	contextScale, cueScale      vec.F32
	priorTotal, likelihoodTotal vec.F32
	// The log weights of the novel context and of a new cue fall short of the stored weights' by this much.
	novelShortfall, cueShortfall vec.F32
}

// A context is one memory in each particle of a block.
type context struct {
	memory
	// lastState and lastGain are the previous trial's, kept only for the cstar2 measures.
	lastState, lastGain vec.F32
	// These too are only read out: this trial's prediction, and the last trial's part in the output.
	predicted, predictedVariance, share vec.F32
	lastOutput, lastShare               vec.F32
	// arrivals counts the transitions from each other context, and cues each cue seen here.
	arrivals, cues []vec.F32
	_              [16]byte
}

// memory holds the columns of a context that resampling copies.
type memory struct {
	// The belief about the state after the last trial, and the sampled parameters.
	mean, variance         vec.F32
	retention, drift, bias vec.F32

	globalWeight vec.F32
	// prior and likelihood are this trial's unnormalised predicted probability and responsibility.
	prior, likelihood vec.F32

	// stays counts the transitions to itself, and fromCurrent repeats arrivals[current].
	stays, fromCurrent, cueTotal vec.F32

	// The sampled states before and after each trial: their number, means and
	// centred sums. Raw sums would cancel when the priors are weak.
	samples, meanBefore, meanAfter vec.F32
	squares, products              vec.F32
	biasSum, biasSamples           vec.F32
}

// A shape decides the memory of a population: its number of particles, and the most contexts and cues in each.
type shape struct{ size, mostContexts, mostCues int }

// A population is all the particles of a run.
type population struct {
	shape
	blocks []block
	// counts backs every slice of columns in the blocks.
	counts []vec.F32
}

func newPopulation(s shape) population {
	size, maxContexts, cues := s.size, s.mostContexts, s.mostCues
	n := blocksFor(size)
	p := population{shape: s, blocks: vec.Make[block](n)}
	p.counts = vec.Make[vec.F32](n * (maxContexts*(maxContexts+cues) + 2*cues + 1))
	contexts, free := vec.Make[context](n*maxContexts), p.counts
	take := func(columns int) []vec.F32 {
		taken := free[:columns:columns]
		free = free[columns:]
		return taken
	}
	for k := range p.blocks {
		b := &p.blocks[k]
		b.context = contexts[k*maxContexts : (k+1)*maxContexts]
		b.cueWeights, b.novel.cues = take(cues+1), take(cues)
		for j := range b.context {
			b.context[j].arrivals, b.context[j].cues = take(maxContexts), take(cues)
		}
	}
	for k := range size {
		b, i := p.locate(k)
		b.live[i] = 1
	}
	return p
}

func (p *population) locate(k int) (*block, vec.Lane) {
	return &p.blocks[uint(k)/vec.Width], vec.Lane(uint(k) % vec.Width)
}

// reset makes every particle forget all that it has met.
func (p *population) reset(s *shared) {
	clear(p.counts)
	for k := range p.blocks {
		b := &p.blocks[k]
		b.particle, b.novel.memory, b.readings = particle{}, memory{}, readings{}
		for j := range b.context {
			b.context[j].memory = memory{}
		}
	}
	start(p.blocks, s)
}

// copyFrom takes over the particles of a population of the same shape, but not their random streams.
func (p *population) copyFrom(source *population) {
	for k := range p.blocks {
		p.blocks[k].copyFrom(&source.blocks[k])
	}
}

func (b *block) copyFrom(source *block) {
	// Going as far as either block's contexts leaves zeros in the contexts that are now unused.
	contexts := max(slices.Max(b.contexts[:]), slices.Max(source.contexts[:]))
	for j := range contexts {
		to, from := &b.context[j], &source.context[j]
		to.memory = from.memory
		copy(to.arrivals[:contexts], from.arrivals)
		copy(to.cues, from.cues)
	}
	b.particle = source.particle
	b.novel.memory = source.novel.memory
	b.transitionTotal = source.transitionTotal
	copy(b.cueWeights, source.cueWeights)
}

// start gives the novel context and a new cue all the weight.
//
//vec:kernel
func (b *block) start(i vec.Lane, s *shared) {
	b.novel.globalWeight[i], b.contextScale[i] = 1, s.alphaContext
	b.cueWeights[0][i], b.cueScale[i] = 1, s.alphaCue
	b.drawNovelContext(i, s)
}

// mean averages over the particles a column that is zero in the lanes beyond them.
func (p *population) mean(column func(*block) *vec.F32) float64 {
	var sum float64
	for k := range p.blocks {
		sum += column(&p.blocks[k]).Sum()
	}
	return sum / float64(p.size)
}
