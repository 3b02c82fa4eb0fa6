package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"coinsweep/model/fmath"
)

// screen scores many points cheaply, and adds starts at the best of those that lie apart from every other start.
func (c *climb) screen(s stage) error {
	const apart = 3 // lengths, squared
	points := c.pointsToScreen(s.screened)
	scores, err := c.observe(points, s.screenRuns, screenRoughness)
	if err != nil {
		return err
	}
	wanted := len(c.starts) + s.newStarts
	for _, k := range ranks(scores) {
		near := func(other start) bool { return other.Kernel.metric().lengthsApart(other.Centre, points[k]) < apart }
		if len(c.starts) < wanted && !slices.ContainsFunc(c.starts, near) {
			c.starts = append(c.starts, start{Advice: Advice{Centre: points[k], Kernel: newKernel(len(c.guess))}})
		}
	}
	return nil
}

// pointsToScreen covers the whole cube at first. Later it varies the best starts, since peaks
// tend to agree in the parameters that the data settle sharply, and to differ in the others.
func (c *climb) pointsToScreen(n int) []Point {
	const guessWidth, bestStarts = 0.3, 4
	points := scatter(n, len(c.guess), rand.New(c.newSeed().Source()))
	for k, x := range points {
		for d, guess := range c.guess {
			if len(c.starts) == 0 {
				if !math.IsNaN(guess) {
					x[d] = max(0, min(fmath.MulAdd(x[d]-0.5, guessWidth, guess), 1))
				}
				continue
			}
			// The flatter the score is along a coordinate, the more likely the coordinate is to be drawn afresh.
			from := c.starts[k%min(len(c.starts), bestStarts)]
			if !math.IsNaN(guess) || !c.stream.Chance(min(2.2*from.Kernel.width(d), 0.8)) {
				x[d] = from.Centre[d]
			}
		}
	}
	return points
}
