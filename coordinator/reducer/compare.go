package reducer

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"coinsweep/results"
)

// Compare ranks the labels by their summed BIC, over the participants that every label has, and says whether each place is decided.
func Compare(fits []results.FitRow) []results.Standing {
	var standings []results.Standing
	var participants []string
	byParticipant := map[string][]*results.FitRow{}
	for k := range fits {
		fit := &fits[k]
		if !slices.ContainsFunc(standings, func(s results.Standing) bool { return s.Label == fit.Label }) {
			standings = append(standings, results.Standing{Label: fit.Label, Model: fit.Values.Info.Name})
		}
		if byParticipant[fit.Participant] == nil {
			participants = append(participants, fit.Participant)
		}
		byParticipant[fit.Participant] = append(byParticipant[fit.Participant], fit)
	}
	slices.Sort(participants)
	var evidence [][]float64
	doubts := map[string]*doubt{}
	for _, s := range standings {
		doubts[s.Label] = &doubt{}
	}
	for _, participant := range participants {
		if len(byParticipant[participant]) < len(standings) {
			continue
		}
		own := make([]float64, len(standings))
		for _, fit := range byParticipant[participant] {
			k := slices.IndexFunc(standings, func(s results.Standing) bool { return s.Label == fit.Label })
			s := &standings[k]
			s.Participants, s.LogLikelihood, s.AIC, s.BIC = s.Participants+1, s.LogLikelihood+fit.LogLikelihood, s.AIC+fit.AIC(), s.BIC+fit.BIC()
			s.StandardError, own[k] = math.Hypot(s.StandardError, float64(fit.StandardError)), -fit.BIC()/2
			doubts[fit.Label].add(fit)
		}
		standings[floats.MaxIdx(own)].BestFitted++
		evidence = append(evidence, own)
	}
	if evidence == nil {
		return nil
	}
	selectAtRandom(evidence, standings)
	slices.SortStableFunc(standings, func(a, b results.Standing) int { return cmp.Compare(a.BIC, b.BIC) })
	for k := range standings {
		standings[k].DeltaBIC = standings[k].BIC - standings[0].BIC
	}
	giveVerdicts(standings, doubts)
	return standings
}
