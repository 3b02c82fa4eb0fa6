package jobs

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"

	"coinsweep/model"
	"coinsweep/model/random"
)

// Stored results depend on every byte that this file hashes.

// hash digests a list of texts, each after its length so that no two lists run together.
func hash(texts ...string) [32]byte {
	message := make([]byte, 0, 512)
	for _, text := range texts {
		message = append(binary.AppendUvarint(message, uint64(len(text))), text...)
	}
	return sha256.Sum256(message)
}

// A point's identity is the hash of its values, then a shorter one of its family.
const valueBytes, familyBytes = 9, 3

func familyOf(d *Design) string {
	digest := hash("family", d.Label, d.Model, d.Task)
	return hex.EncodeToString(digest[:familyBytes])
}

// Family returns the part of a point's identity that all points with its label and task share.
func Family(pointID string) string { return pointID[min(len(pointID), 2*valueBytes):] }

// PointID identifies a point in every grid that contains it.
func (g *Grid) PointID(values model.Values) string {
	digest := hash(append([]string{"point", g.Label, g.Design.Model, g.Design.Task}, values.Changed()...)...)
	return hex.EncodeToString(digest[:valueBytes]) + g.family
}

// Seeds identifies the randomness of all the runs of one point on one schedule.
type Seeds [32]byte

// Seeds returns the seeds of a sweep's runs. They do not depend on labels, or on what is recorded.
func (g *Grid) Seeds(values model.Values, cohort *Cohort) Seeds {
	const purpose = "sweep"
	return hash(append([]string{purpose, strconv.FormatUint(g.seed, 10), g.Design.Model, string(cohort.Digest[:])}, values.Changed()...)...)
}

// Run returns the seed of one run, counting from 0.
func (s Seeds) Run(run int64) random.Seed {
	return sha256.Sum256(binary.LittleEndian.AppendUint64(s[:], uint64(run)))
}
