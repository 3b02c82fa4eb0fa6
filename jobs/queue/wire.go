package queue

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"time"

	"coinsweep/jobs"
)

// Protocol rises whenever programs of two versions could not share a sweep.
const Protocol = 3

// MaxPayload limits a sweep or a result, in bytes.
const MaxPayload = 1 << 30

var errDamaged = errors.New("a message does not match its checksum")

type payload interface {
	jobs.Sweep | jobs.Job | jobs.Result
}

// seal packs a value behind its checksum.
func seal[T payload](value *T) ([]byte, error) {
	packed := bytes.NewBuffer(make([]byte, sha256.Size))
	if err := gob.NewEncoder(packed).Encode(value); err != nil {
		return nil, err
	} else if packed.Len() > MaxPayload {
		return nil, fmt.Errorf("%d bytes are more than the queue's limit of %d", packed.Len(), MaxPayload)
	}
	sum := sha256.Sum256(packed.Bytes()[sha256.Size:])
	copy(packed.Bytes(), sum[:])
	return packed.Bytes(), nil
}

func unseal[T payload](packed []byte) (*T, error) {
	if len(packed) < sha256.Size || sha256.Sum256(packed[sha256.Size:]) != [sha256.Size]byte(packed) {
		return nil, errDamaged
	}
	value := new(T)
	return value, gob.NewDecoder(bytes.NewReader(packed[sha256.Size:])).Decode(value)
}

// A payload travels in chunks, because a message has a size limit. They may come twice, or out of order.
type chunkHeader struct {
	Payload      [16]byte
	Index, Count uint32
}

const headerSize = 16 + 4 + 4

// cut returns the messages of a payload.
func (q *Queue) cut(packed []byte) (chunks [][]byte) {
	size := int(min(q.conn.MaxPayload()-headerSize, 512<<10))
	header := chunkHeader{Count: uint32((len(packed) + size - 1) / size)}
	_, _ = rand.Read(header.Payload[:])
	for ; header.Index < header.Count; header.Index++ {
		part := packed[int(header.Index)*size:]
		chunk, _ := binary.Append(nil, binary.LittleEndian, header)
		chunks = append(chunks, append(chunk, part[:min(size, len(part))]...))
	}
	return chunks
}

// An assembler puts payloads together. It holds only what has arrived, and a bounded amount of that.
type assembler struct {
	partial map[[16]byte]*partial
	bytes   int
}

type partial struct {
	chunks map[uint32][]byte
	bytes  int
	last   time.Time
}

// add returns the payload that a chunk completes, or nil.
func (a *assembler) add(chunk []byte) []byte {
	const overhead = 256
	var header chunkHeader
	if _, err := binary.Decode(chunk, binary.LittleEndian, &header); err != nil || header.Index >= header.Count {
		return nil
	} else if header.Count == 1 {
		return chunk[headerSize:]
	}
	if a.partial == nil || a.bytes > 2*MaxPayload {
		*a = assembler{partial: map[[16]byte]*partial{}} // the jobs will be missed, and sent again
	}
	p := a.partial[header.Payload]
	if p == nil {
		p = &partial{chunks: map[uint32][]byte{}}
		a.partial[header.Payload] = p
	}
	p.chunks[header.Index], p.last = chunk[headerSize:], time.Now()
	p.bytes, a.bytes = p.bytes+len(chunk)+overhead, a.bytes+len(chunk)+overhead
	if len(p.chunks) < int(header.Count) {
		return nil
	}
	a.forget(header.Payload)
	packed := make([]byte, 0, p.bytes)
	for index := range header.Count {
		packed = append(packed, p.chunks[index]...)
	}
	return packed
}

func (a *assembler) forget(payload [16]byte) {
	a.bytes -= a.partial[payload].bytes
	delete(a.partial, payload)
}

// expire forgets the payloads whose senders have stopped.
func (a *assembler) expire() {
	for payload, p := range a.partial {
		if time.Since(p.last) > 8*Timing.Lease {
			a.forget(payload)
		}
	}
}
