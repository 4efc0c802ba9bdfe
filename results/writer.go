package results

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"ocrsweep/table"
)

// Writer holds a run folder for writing, to the exclusion of any other process. Append and Update may be called
// from several goroutines.
type Writer struct {
	// Run is nil until Create, unless the folder held a run already.
	*Run

	dir              string
	lock             *flock.Flock
	mu               sync.Mutex
	records, details *lineLog
}

// Lock takes a folder that is new, empty or holds a run. It changes nothing that is in it.
func Lock(dir string) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	// The lock file marks a run that was killed before it wrote its manifest.
	if len(entries) > 0 && !exists(dir, lockFile) && !exists(dir, ManifestFile) {
		return nil, fmt.Errorf("%s holds other files and is not a run folder: choose another", dir)
	}
	w := &Writer{dir: dir, lock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666))}
	if locked, err := w.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another ocrsweep", dir)
	}
	w.Run, err = Open(dir)
	if errors.Is(err, ErrNotARun) && !hasRecords(dir) {
		return w, nil
	} else if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return !errors.Is(err, fs.ErrNotExist)
}

func hasRecords(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, RecordsFile))
	return err == nil && info.Size() > 0
}

// Create starts a run with the samples that each streams. The manifest comes last, so a folder that has one is whole.
func (w *Writer) Create(manifest Manifest, each func(add func(table.Sample) error) error) error {
	if w.Run != nil {
		return fmt.Errorf("%s already holds a run: choose another folder", w.dir)
	}
	manifest.Format = FormatVersion
	w.Run = &Run{Dir: w.dir, Manifest: manifest}
	err := w.WriteFile(samplesFile, func(file io.Writer) error {
		return each(func(sample table.Sample) error {
			line, err := encodeLine(sample)
			if err == nil {
				_, err = file.Write(line)
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	if err := w.openLogs(0, 0); err != nil {
		return err
	}
	return w.Update(func(*Manifest) {})
}

// CreateFrom is Create for a run made out of another, whose generated set it takes along.
func (w *Writer) CreateFrom(source *Run, manifest Manifest, each func(add func(table.Sample) error) error) error {
	if w.Run == nil && manifest.Dataset.Root == DatasetFolder && exists(source.Dir, DatasetFolder) {
		if err := w.StoreDataset(os.DirFS(source.path(DatasetFolder))); err != nil {
			return err
		}
	}
	return w.Create(manifest, each)
}

// Resume readies an existing run for Append. It drops a torn last record, and any whose detail a power cut lost.
func (w *Writer) Resume() error {
	details, err := os.Stat(w.path(detailsFile))
	if err != nil {
		return err
	}
	var recordsEnd, detailsEnd int64
	err = eachLine(w.path(RecordsFile), func(record Record, at span) error {
		if end := record.DetailAt[0] + record.DetailAt[1]; end <= details.Size() {
			recordsEnd, detailsEnd = at[0]+at[1], max(detailsEnd, end)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.openLogs(recordsEnd, detailsEnd)
}

func (w *Writer) openLogs(recordsSize, detailsSize int64) (err error) {
	if w.records, err = openLineLog(w.path(RecordsFile), recordsSize); err != nil {
		return err
	}
	w.details, err = openLineLog(w.path(detailsFile), detailsSize)
	return err
}

// Append stores one finished table. The detail goes first, so that a whole record always has one.
func (w *Writer) Append(record Record, detail Detail) error { return w.append(record, detail) }

// AppendFrom stores a record of another run, with its detail as it is there, and its crop if that was stored.
func (w *Writer) AppendFrom(source *Run, record Record) error {
	detail, err := detailOf[json.RawMessage](source, record)
	if err != nil {
		return err
	}
	if err := w.append(record, detail); err != nil {
		return err
	}
	png, err := source.Crop(record.CropHash)
	if errors.Is(err, fs.ErrNotExist) || err == nil && w.hasCrop(record.CropHash) {
		return nil
	} else if err != nil {
		return err
	}
	return w.StoreCrop(record.CropHash, png)
}

func (w *Writer) hasCrop(hash string) bool {
	name, err := cropName(hash)
	return err == nil && exists(w.Dir, name)
}

func (w *Writer) append(record Record, detail any) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if record.DetailAt, err = w.details.append(detail); err != nil {
		return err
	}
	_, err = w.records.append(record)
	return err
}

// Update changes the manifest and replaces its file in one step.
func (w *Writer) Update(change func(*Manifest)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.Manifest)
	return w.WriteFile(ManifestFile, func(file io.Writer) error {
		encoder := json.NewEncoder(file)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(w.Manifest)
	})
}

// StoreDataset copies a dataset into a folder that holds no run yet, over what an interrupted start left there.
func (w *Writer) StoreDataset(dataset fs.FS) error {
	folder := filepath.Join(w.dir, DatasetFolder)
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.CopyFS(folder, dataset)
}

// StoreCrop keeps a crop's PNG for the report.
func (w *Writer) StoreCrop(hash string, png []byte) error {
	name, err := cropName(hash)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(w.path(cropsFolder), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(w.path(name), png, 0o666)
}

// WriteFile replaces a file of the run folder, whole or not at all.
func (w *Writer) WriteFile(name string, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(w.path(name), renameio.WithTempDir(w.dir), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // Only a temporary file is at stake.
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// Close flushes the records to the disk and frees the folder.
func (w *Writer) Close() error {
	var err error
	for _, log := range []*lineLog{w.details, w.records} {
		if log != nil {
			err = errors.Join(err, log.close())
		}
	}
	return errors.Join(err, w.lock.Unlock())
}
