package results

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
)

// A journal is a file to which shards are only ever appended, each after its
// length and checksum. What a crash tears or loses is simply computed again.
type journal struct {
	file *os.File
	size int64
}

// An extent is where a shard is in a journal.
type extent struct{ offset, size int64 }

const headerSize = 8 + sha256.Size

var errTorn = errors.New("a shard does not match its checksum")

// openJournal passes each shard to found, and cuts off all from the first damaged one.
func openJournal(path string, found func(*Shard, extent)) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	j := &journal{file: file}
	if err := j.replay(found); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return j, nil
}

func (j *journal) replay(found func(*Shard, extent)) error {
	end, err := j.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	for j.size+headerSize <= end {
		var length [8]byte
		if _, err := j.file.ReadAt(length[:], j.size); err != nil {
			return err
		}
		size := binary.LittleEndian.Uint64(length[:])
		if size > uint64(end-j.size-headerSize) {
			break
		}
		at := extent{j.size, headerSize + int64(size)}
		shard, err := j.read(at)
		if errors.Is(err, errTorn) {
			break
		} else if err != nil {
			return err
		}
		found(shard, at)
		j.size += at.size
	}
	return j.file.Truncate(j.size)
}

func (j *journal) append(shard *Shard) (extent, error) {
	buffer := bytes.NewBuffer(make([]byte, headerSize))
	if err := gob.NewEncoder(buffer).Encode(shard); err != nil {
		return extent{}, err
	}
	record := buffer.Bytes()
	sum := sha256.Sum256(record[headerSize:])
	binary.LittleEndian.PutUint64(record, uint64(len(record)-headerSize))
	copy(record[8:], sum[:])
	at := extent{j.size, int64(len(record))}
	if _, err := j.file.WriteAt(record, at.offset); err != nil {
		return extent{}, err
	}
	j.size += at.size
	return at, nil
}

func (j *journal) read(at extent) (*Shard, error) {
	record := make([]byte, at.size)
	if _, err := j.file.ReadAt(record, at.offset); err != nil {
		return nil, err
	}
	if sha256.Sum256(record[headerSize:]) != [sha256.Size]byte(record[8:]) {
		return nil, fmt.Errorf("%s: %w", j.file.Name(), errTorn)
	}
	var shard Shard
	return &shard, gob.NewDecoder(bytes.NewReader(record[headerSize:])).Decode(&shard)
}
