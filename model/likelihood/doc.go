// Package likelihood turns a learner and a person's responses into a log-likelihood.
//
// A run of a model gives an output u[t] on each trial, and a response r[t] is that output plus noise.
// The likelihood is the mean, over all the runs that the model can make, of
//
//	L = Π p(r[t] | u[t]).
//
// For a deterministic model one run gives L exactly, and [Responses.LogLikelihood] computes it.
//
// A random model's output wanders, and the chance that an independent run wanders as the person did falls
// exponentially with the number of responses. So where the model offers a [model.Learner], a [Sampler] uses sequential
// Monte Carlo: it advances an ensemble of learners together, and replaces the learners that have strayed by copies of the others.
// A guide, which a small pilot ensemble provides, steers the noise in the learners' feedback toward the responses.
// Each ensemble gives an unbiased estimate of the likelihood. An independent run is an ensemble of one learner.
//
// An [Estimate] pools independent ensembles, and takes its standard error from their disagreement.
// A [Precision] says whether more ensembles are needed. A [Forecast] predicts each response from the earlier responses alone.
//
// All arithmetic here gives the same bits on every processor.
package likelihood
