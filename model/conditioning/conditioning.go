// Package conditioning owns the models of Pavlovian conditioning, and their tasks.
package conditioning

import (
	"slices"

	"coinsweep/model"
	"coinsweep/model/fmath"
)

// describe adds what both models have.
func describe(info model.Info) model.Info {
	info.Version, info.Reads, info.Noise, info.Tasks = 1, model.Conditioning, "sigma_response_noise", tasks
	info.Params = append(info.Params,
		model.Number("response_gain", 1, -100, 100, "What a certain outcome adds to the response"),
		model.Number("response_offset", 0, -100, 100, "The response when no outcome is expected"),
		model.Number(info.Noise, model.Unset, 1e-6, 100, "Standard deviation of the residuals; if unset, each participant's best value"))
	info.Measures = slices.Concat([]model.Measure{
		{Name: "response", Summary: "The expected outcome, before it is shown, with the gain and the offset"},
		{Name: "renewal_response", Summary: "The response on the probe trials", Tasks: []string{"renewal"}, Main: true,
			Step: model.WholeRun, Index: "probe", Levels: []string{"acquired", "in B", "in A", "in C"}},
		{Name: "test_response", Summary: "The response on the final probe trial", Tasks: []string{"latent-inhibition"}, Main: true, Step: model.WholeRun},
	}, info.Measures)
	return info
}

// A responder records the responses that follow from a learner's expectations.
type responder struct {
	*model.Record
	schedule     model.Schedule
	gain, offset float64
	probes       int
}

func newResponder(setup model.Setup, record *model.Record) responder {
	return responder{Record: record, schedule: setup.Task.Schedule, gain: setup.Values.Get("response_gain"), offset: setup.Values.Get("response_offset")}
}

func (r *responder) responseTo(expected float64) float64 {
	return fmath.MulAdd(r.gain, expected, r.offset)
}

func (r *responder) respond(t int, expected float64) {
	response := r.responseTo(expected)
	if r.Add("response", t+1, 0, response); r.schedule[t].Kind == model.Probe {
		r.probes++
		r.Add("renewal_response", 0, r.probes, response)
		r.Set("test_response", response)
	}
}
