package coin

import (
	gocontext "context"
	"slices"

	"coinsweep/model"
	"coinsweep/model/random"
)

// A labeller gives the contexts of every particle, on every trial and in every run, the same names.
//
// It holds a typical history: the label that is active on each trial. Each particle counts how often
// each of its contexts was active under each label, and exchanges two labels whenever that
// raises its agreement with the history. A trial costs a constant time for each particle.
type labeller struct {
	// room is the most contexts, and so the number of labels. The novel context has one more.
	room int
	// typical is nil while the first pilot run makes it. The history's labels come before used.
	typical []uint8
	used    int
	// votes, in a pilot run, counts the particles in each label on each trial.
	votes [][]int

	known []int
	// labels has a row for each particle, and overlaps a row for each of its contexts.
	labels   []uint8
	overlaps []int32
}

func newLabeller(particles, room int) *labeller {
	return &labeller{room: room, known: make([]int, particles), labels: make([]uint8, particles*room), overlaps: make([]int32, particles*room*room)}
}

// of returns the labels of a particle's contexts.
func (l *labeller) of(particle int) []uint8 { return l.labels[particle*l.room:][:l.known[particle]] }

func (l *labeller) overlapsOf(particle int) []int32 {
	return l.overlaps[particle*l.room*l.room:][:l.known[particle]*l.room]
}

func (l *labeller) copyParticle(to, from int) {
	l.known[to] = l.known[from]
	copy(l.of(to), l.of(from))
	copy(l.overlapsOf(to), l.overlapsOf(from))
}

// follow takes in the contexts that were drawn on a trial. Without feedback they are mere guesses, and are not counted.
func (l *labeller) follow(t int, p *population, informative bool) {
	for particle := range p.size {
		b, i := p.locate(particle)
		active := int(b.current[i])
		if int(b.contexts[i]) > l.known[particle] {
			l.name(particle, t, informative)
		}
		if informative && l.typical != nil {
			l.agree(particle, active, l.typical[t])
		}
		if l.votes != nil {
			l.votes[t][l.of(particle)[active]]++
		}
	}
}

// name gives a new context the trial's typical label if that is free, or else one that the history lacks.
func (l *labeller) name(particle, t int, informative bool) {
	taken := l.of(particle)
	label := l.used % l.room
	if informative && l.typical != nil && !slices.Contains(taken, l.typical[t]) || l.typical != nil && len(taken) == 0 {
		label = int(l.typical[t])
	}
	for slices.Contains(taken, uint8(label)) {
		label = (label + 1) % l.room
	}
	l.known[particle]++
	l.of(particle)[len(taken)] = uint8(label)
	clear(l.overlapsOf(particle)[len(taken)*l.room:])
}

func (l *labeller) agree(particle, active int, typical uint8) {
	labels, overlaps := l.of(particle), l.overlapsOf(particle)
	own, mine := overlaps[active*l.room:], labels[active]
	if own[typical]++; mine == typical {
		return
	}
	gain, holder := own[typical]-own[mine], slices.Index(labels, typical)
	if holder >= 0 {
		gain += overlaps[holder*l.room+int(mine)] - overlaps[holder*l.room+int(typical)]
	}
	if gain > 0 {
		if labels[active] = typical; holder >= 0 {
			labels[holder] = mine
		}
	}
}

// findTypical takes the history from a few pilot runs, each labelled by those before it. Their seeds
// are fixed, so every run of a point has the same labels, wherever it is done.
func (l *labeller) findTypical(ctx gocontext.Context, setup model.Setup) error {
	const pilots = 3
	setup.Values, setup.Measures = setup.Values.Draft(), nil
	pilot := newLearner(setup)
	pilot.labeller = newLabeller(pilot.size, l.room)
	p := pilot.labeller
	for range pilot.schedule {
		p.votes = append(p.votes, make([]int, l.room))
	}
	for run := range pilots {
		pilot.restart(random.Seed{byte(run)})
		if err := pilot.finish(ctx); err != nil {
			return err
		}
		p.typical = make([]uint8, len(p.votes))
		for t, votes := range p.votes {
			p.typical[t] = uint8(slices.Index(votes, slices.Max(votes)))
			p.used = max(p.used, int(p.typical[t])+1)
		}
	}
	// Labels count in order of first appearance.
	var order []uint8
	for t, label := range p.typical {
		if !slices.Contains(order, label) {
			order = append(order, label)
		}
		p.typical[t] = uint8(slices.Index(order, label))
	}
	l.typical, l.used = p.typical, len(order)
	return nil
}
