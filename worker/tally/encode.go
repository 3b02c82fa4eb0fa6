package tally

import (
	"bytes"
	"encoding/gob"

	"coinsweep/model/search"
)

// An Answer is that to a query. Its step decides which field is set.
type Answer struct {
	// Ends holds the best few of a whole search.
	Ends []search.End
	// Advice has one for each neighbourhood, and Scores one for each point that was judged.
	Advice []search.Advice
	Scores []float64
	// Idle lists the parameters that a probe found to do nothing.
	Idle []int
	// Tally is that of the query's runs.
	Tally *Tally
}

// A part gives a tally for each of its cohorts, and a query an Answer.
type payload interface{ []*Tally | Answer }

// Encode packs what a job gives beside its files.
func Encode[T payload](value T) ([]byte, error) {
	var packed bytes.Buffer
	err := gob.NewEncoder(&packed).Encode(value)
	return packed.Bytes(), err
}

// Decode unpacks what Encode packed.
func Decode[T payload](packed []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(packed)).Decode(&value)
	return value, err
}
