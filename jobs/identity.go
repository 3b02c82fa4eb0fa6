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

// Family returns the part of the identity that all the grid's points share.
func (g *Grid) Family() string { return g.family }

// PointID identifies a point in every grid that contains it. It has an owner if it belongs to one participant or group.
func (g *Grid) PointID(values model.Values, owner string) string {
	texts := append([]string{"point", g.Label, g.Design.Model, g.Design.Task}, values.Changed()...)
	if owner != "" {
		texts = append(texts, "owner", owner)
	}
	digest := hash(texts...)
	return hex.EncodeToString(digest[:valueBytes]) + g.family
}

func scheduleDigest(schedule model.Schedule) [32]byte { return hash("schedule", schedule.String()) }

// Seeds identifies the randomness of all the runs of one point on one schedule.
// It does not depend on labels, or on what is recorded.
type Seeds [32]byte

func (g *Grid) seeds(purpose string, schedule [32]byte, changed []string) Seeds {
	return hash(append([]string{purpose, strconv.FormatUint(g.seed, 10), g.Design.Model, string(schedule[:])}, changed...)...)
}

// Seeds returns the seeds of a sweep's runs. Each person's ensembles have their own, so that people's errors are independent.
func (g *Grid) Seeds(values model.Values, cohort *Cohort) Seeds {
	if cohort.Ensembles {
		return g.seeds("ensembles of "+cohort.Members[0].ID, cohort.Digest, values.Changed())
	}
	return g.seeds("sweep", cohort.Digest, values.Changed())
}

// SearchSeeds returns the seeds of a search's runs.
func (g *Grid) SearchSeeds(s *Subject) Seeds { return g.seeds("search", s.Digest, nil) }

// RescoringSeeds returns the seeds of the independent runs at a fit's values, or at a sweep's best point.
func (g *Grid) RescoringSeeds(values model.Values, s *Subject) Seeds {
	return g.seeds("rescoring", s.Digest, values.Changed())
}

// ScoringSeeds returns the seeds of the ensembles behind a score in the fits table.
// They ignore the values, so a parameter that does nothing changes no bit of the score.
func (g *Grid) ScoringSeeds(s *Subject) Seeds { return g.seeds("scoring "+s.ID, s.Digest, nil) }

// ForecastSeeds returns the seeds of the ensembles that forecast a subject's responses.
func (g *Grid) ForecastSeeds(s *Subject) Seeds { return g.seeds("forecasting", s.Digest, nil) }

// ProposingSeed returns the seed from which a search draws its points.
func (g *Grid) ProposingSeed(s *Subject) random.Seed {
	return g.seeds("proposing", s.Digest, nil).Run(0)
}

// Run returns the seed of one run, counting from 0.
func (s Seeds) Run(run int64) random.Seed {
	return sha256.Sum256(binary.LittleEndian.AppendUint64(s[:], uint64(run)))
}
