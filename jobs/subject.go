package jobs

import (
	"cmp"
	"math"
	"slices"

	"coinsweep/jobs/data"
	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/likelihood"
	"coinsweep/model/robust"
)

// A Subject is what one row of the fits table explains: a participant's responses, or the average of a group's.
type Subject struct {
	// Participant has a response for each place. A place is a trial, unless a group is lined up by its channel trials.
	data.Participant
	// People counts those who responded at each place. It is nil for one participant.
	People  []float64
	Members []Member
	// Digest identifies the members' schedules in seeds.
	Digest [32]byte
}

// A Member is one of the people in a Subject.
type Member struct {
	data.Participant
	// Turned is set if the schedule and responses were mirrored, to match the rest of the group.
	Turned bool
	// Trials holds the trial at each place of a group, and ends early if the member did. It is nil for a lone participant.
	Trials []int
	digest [32]byte
}

// Everyone is the name of the group of those who have none.
const Everyone = "all"

// subjects lists those that have a response, in the order of the data.
func (s *Sweep) subjects() []*Subject {
	byID := map[string]Member{}
	for _, cohort := range s.Tasks[0].Cohorts {
		for _, p := range cohort.Members {
			p.Schedule = cohort.Schedule
			byID[p.ID] = Member{Participant: p, digest: cohort.Digest}
		}
	}
	var subjects []*Subject
	groups := map[string]*Subject{}
	for _, p := range s.Data.Participants {
		member, group := byID[p.ID], cmp.Or(p.Group, Everyone)
		switch {
		case member.Scored() == 0:
		case s.Level() == ByParticipant:
			subjects = append(subjects, &Subject{Participant: member.Participant, Members: []Member{member}, Digest: member.digest})
		case groups[group] == nil:
			groups[group] = &Subject{Participant: data.Participant{ID: group, Group: p.Group}, Members: []Member{member}}
			subjects = append(subjects, groups[group])
		default:
			groups[group].Members = append(groups[group].Members, member)
		}
	}
	for _, group := range groups {
		group.lineUp()
		group.average()
	}
	return subjects
}

func isChannel(t model.Trial) bool {
	return t.Kind == model.Channel || t.Kind == model.Clamp && t.Size == 0
}

func (m *Member) trials(onlyChannel bool) (trials []int) {
	for t, trial := range m.Schedule {
		if !onlyChannel || isChannel(trial) {
			trials = append(trials, t)
		}
	}
	return trials
}

func (m *Member) turn() {
	m.Turned, m.Schedule, m.Adaptation = true, slices.Clone(m.Schedule), slices.Clone(m.Adaptation)
	for t := range m.Schedule {
		m.Schedule[t].Size, m.Adaptation[t] = 0-m.Schedule[t].Size, -m.Adaptation[t]
	}
	m.digest = scheduleDigest(m.Schedule)
}

// lineUp turns counterbalanced members, and gives each their places.
func (s *Subject) lineUp() {
	// Sums and seeds must not depend on the order of the file's rows.
	slices.SortFunc(s.Members, func(a, b Member) int { return cmp.Compare(a.ID, b.ID) })
	counterbalanced := slices.ContainsFunc(s.Members, func(m Member) bool { return !data.StartsNegative(m.Schedule) })
	onlyChannel, sameChannels, digests := s.Paradigm() == model.Adaptation, true, []string{"group"}
	for k := range s.Members {
		m := &s.Members[k]
		if counterbalanced && data.StartsNegative(m.Schedule) {
			m.turn()
		}
		for t, response := range m.Adaptation {
			onlyChannel = onlyChannel && (math.IsNaN(response) || isChannel(m.Schedule[t]))
		}
		sameChannels = sameChannels && slices.Equal(m.trials(true), s.Members[0].trials(true))
		digests = append(digests, string(m.digest[:]))
	}
	for k := range s.Members {
		s.Members[k].Trials = s.Members[k].trials(onlyChannel && !sameChannels)
	}
	s.Digest = hash(digests...)
}

func (s *Subject) average() {
	places := len(s.longest().Trials)
	s.Adaptation, s.People = make([]float64, places), make([]float64, places)
	for _, m := range s.Members {
		for place, t := range m.Trials {
			if !math.IsNaN(m.Adaptation[t]) {
				s.Adaptation[place], s.People[place] = s.Adaptation[place]+m.Adaptation[t], s.People[place]+1
			}
		}
	}
	for place, people := range s.People {
		s.Adaptation[place] /= people // NaN where nobody responded
	}
}

func (s *Subject) longest() Member {
	return slices.MaxFunc(s.Members, func(a, b Member) int { return cmp.Compare(len(a.Trials), len(b.Trials)) })
}

// Cohorts returns the subject as the one member of one cohort, which is how a fit's rows name it.
func (s *Subject) Cohorts() []Cohort { return []Cohort{{Members: []data.Participant{s.Participant}}} }

// Has reports whether some member's schedule has a feature.
func (s *Subject) Has(feature model.Feature) bool {
	return slices.ContainsFunc(s.Members, func(m Member) bool { return m.Schedule.Has(feature) })
}

// weight is the factor that gives a place's residual the noise of one person.
func (s *Subject) weight(place int) float64 {
	if s.People == nil {
		return 1
	}
	return math.Sqrt(s.People[place])
}

// Paradigm returns that of the subject's schedules.
func (s *Subject) Paradigm() model.Paradigm { return s.Members[0].Schedule.Paradigm() }

// Residuals appends the weighted residual of each response. That of a choice is the root of its deviance.
func (s *Subject) Residuals(to, predictions []float64) []float64 {
	chooses := s.Paradigm() == model.Choices
	for place, response := range s.Adaptation {
		switch {
		case math.IsNaN(response):
		case chooses:
			to = append(to, math.Sqrt(-2*fmath.Log(predictions[place])))
		default:
			to = append(to, (predictions[place]-response)*s.weight(place))
		}
	}
	return to
}

// FromSquares returns what turns the residuals' sum of squares into their log-likelihood, less a constant.
func (s *Subject) FromSquares() func(squares float64) float64 {
	if s.Paradigm() == model.Choices {
		return func(squares float64) float64 { return -squares / 2 }
	}
	n := float64(s.Scored())
	return func(squares float64) float64 { return -n / 2 * fmath.Log(1e-12+squares/n) }
}

// Responses returns what a likelihood is of.
func (s *Subject) Responses() likelihood.Responses {
	return likelihood.Responses{Values: s.Adaptation, People: s.People}
}

// Noise estimates one person's from the changes between successive responses. Size is their root mean square.
func (s *Subject) Noise() (noise, size float64) {
	var changes []float64
	last := math.NaN()
	for place, response := range s.Adaptation {
		if !math.IsNaN(response) {
			if !math.IsNaN(last) {
				changes = append(changes, (response-last)*s.weight(place)/math.Sqrt2)
			}
			last, size = response, math.Hypot(size, response*s.weight(place))
		}
	}
	if size /= math.Sqrt(float64(s.Scored())); len(changes) == 0 {
		return size, size
	}
	return robust.Spread(changes), size
}
