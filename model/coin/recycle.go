package coin

import "sync"

// A search makes and drops thousands of learners in a second. Allocating each learner's population would take a fifth of its time.

// released holds a *sync.Pool of populations for each shape.
var released sync.Map

func poolFor(s shape) *sync.Pool {
	pool, known := released.Load(s)
	if !known {
		pool, _ = released.LoadOrStore(s, &sync.Pool{})
	}
	return pool.(*sync.Pool)
}

// takePopulation returns a population that may still hold another learner's particles. Resetting it or copying into it clears those.
func takePopulation(s shape) population {
	if p, found := poolFor(s).Get().(*population); found {
		return *p
	}
	return newPopulation(s)
}

func (p population) release() { poolFor(p.shape).Put(&p) }
