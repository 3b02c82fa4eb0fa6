package report

import (
	"fmt"
	"slices"
	"strings"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/results"
)

// methods returns a paragraph for a paper, and the works that it rests on.
func (c *Contents) methods() (paragraph string, cited []string) {
	var text strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&text, format+" ", args...) }
	say("Simulations were run with coinsweep %s and the seed %d.", c.Status.ProgramVersion, c.Seed)
	chooses := c.Data != nil && c.Data.Paradigm == model.Choices
	if d := c.Data; d != nil {
		say("The schedules came from %s (participants: %d).", d.File, len(d.Participants))
		if !chooses {
			say("The scale was %v of its units to one model unit.", d.Scale)
		}
		if d.Sign != "" && d.Paradigm == model.Adaptation {
			say("Responses were read with the sign convention %q.", d.Sign)
		}
		if len(d.Cleaning) > 0 {
			say("They were cleaned by these rules: %s.", strings.Join(d.Cleaning, "; "))
		}
	}
	var labels, tasks []string
	for _, g := range c.Grids {
		place(&tasks, g.TaskName())
		if info := g.Model.Info(); !slices.Contains(labels, g.Label) {
			labels = append(labels, g.Label)
			say("The label %q is the model %s, version %d, with %s.", g.Label, info.Name, info.Version, describeRuns(g))
			if info.Citation != "" {
				place(&cited, info.Citation)
			}
		}
	}
	if c.Data == nil {
		say("The tasks were %s.", Few(tasks))
	}
	if chooses {
		say("The likelihood of each choice was its probability given the choices and rewards before it.")
	} else if c.Scored() {
		say("Responses were taken to have Gaussian noise around the model's output, and the likelihood was averaged over runs.")
	}
	current := c.Scoring == jobs.CurrentScoring
	if current && slices.ContainsFunc(c.Grids, func(g *jobs.Grid) bool { return g.Stepped }) {
		say("Where a random model's learners could be stepped, that average was estimated by guided sequential Monte Carlo, in independent ensembles of learners.")
		cited = append(cited, "Guarniero P, Johansen AM, Lee A (2017). The iterated auxiliary particle filter. Journal of the American Statistical Association 112, 1636–1647.")
	}
	if c.Fit != nil {
		search := "CMA-ES from many starts"
		if current {
			search = "local Gaussian-process surrogates from many starts"
		}
		say("Parameters were fitted for each %s by maximum likelihood, at effort %g: by least squares from many starts for deterministic models, and otherwise "+
			"by %s. Each fit was then scored on seeds that its search had not used.", c.Fit.Level, c.Fit.Effort, search)
	} else if c.Scored() && current {
		say("Each participant's best point was scored again on seeds that the ranking had not used.")
	}
	if c.Scored() && current && slices.ContainsFunc(c.Grids, func(g *jobs.Grid) bool { return !g.Exact }) {
		say("Runs were added to each such score until its standard error was at most %g, with at most %d runs.", c.Refine.StandardError, max(c.Runs, c.Refine.MaxRuns))
	}
	if len(c.Comparison) > 1 {
		say("Labels were compared by summed BIC, and by random-effects selection with −BIC/2 as the log evidence.")
		if slices.ContainsFunc(c.Comparison, func(s results.Standing) bool { return s.Doubt != "" }) {
			say("The comparison was undecided, because the error of the scores could change the order of some labels.")
		}
		cited = append(cited,
			"Stephan KE, Penny WD, Daunizeau J, Moran RJ, Friston KJ (2009). Bayesian model selection for group studies. NeuroImage 46, 1004–1017.",
			"Rigoux L, Stephan KE, Friston KJ, Daunizeau J (2014). Bayesian model selection for group studies – revisited. NeuroImage 84, 971–985.")
	}
	say("The manifest beside this report holds every setting.")
	return text.String(), cited
}

func describeRuns(g *jobs.Grid) string {
	parts := []string{fmt.Sprintf("%d runs for each point", g.Runs)}
	if g.Exact {
		parts[0] = "one exact run for each point"
	}
	varying := g.Varying()
	for _, p := range g.Model.Info().Params {
		if slices.Contains(varying, p.Name) {
			parts = append(parts, p.Name+" swept")
		} else if g.Sets(p.Name) || p.Draft != 0 {
			parts = append(parts, p.Name+" = "+g.Values(0).Text(p.Name))
		}
	}
	for _, b := range g.Bounds {
		parts = append(parts, fmt.Sprintf("%s between %g and %g", b.Param, b.From, b.To))
	}
	return strings.Join(parts, ", ") + ", and defaults otherwise"
}
