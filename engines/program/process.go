package program

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"ocrsweep/table"
)

const (
	// maxLine leaves room for the largest table, with every character escaped.
	maxLine = 6 * table.MaxBytes
	// grace is how long a program gets to end once its input has, and its children to let go of its pipes.
	grace = 500 * time.Millisecond
)

// process is a running program. Its time limit and its children are the worker's concern.
type process struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *os.File
	lines  *bufio.Scanner
	stderr tail
	ended  chan struct{}
}

func startProcess(cmd *exec.Cmd) (*process, error) {
	output, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirOutput.Close()
	p := &process{cmd: cmd, output: output, lines: bufio.NewScanner(output), ended: make(chan struct{})}
	p.lines.Buffer(nil, maxLine)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = theirOutput, io.MultiWriter(&p.stderr, os.Stderr), grace
	// Python would hold back an answer that the program forgot to flush, and both sides would wait.
	cmd.Env = append(cmd.Environ(), "PYTHONUNBUFFERED=1")
	if p.input, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	go func() {
		_ = cmd.Wait()
		// A child that outlives the program may hold the pipe open.
		_ = output.SetReadDeadline(time.Now().Add(grace))
		close(p.ended)
	}()
	return p, nil
}

// exchange sends one line and decodes the one that answers it. After an error the program cannot be used.
func (p *process) exchange(message, reply any) error {
	// A program that has stopped reading may still have said why.
	_ = json.NewEncoder(p.input).Encode(message)
	for p.lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(p.lines.Bytes(), []byte("\uFEFF")))
		if !bytes.HasPrefix(line, []byte("{")) {
			fmt.Fprintf(os.Stderr, "%s\n", line)
			continue
		}
		if err := json.Unmarshal(line, reply); err != nil {
			return fmt.Errorf("the program printed %.60q: %w", line, err)
		}
		return nil
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("the program printed a line of over %d MB", maxLine>>20)
	}
	p.stop()
	return fmt.Errorf("the program ended without an answer (%s)%s", p.cmd.ProcessState, p.stderr.lastLine())
}

func (p *process) stop() {
	p.input.Close()
	kill := time.AfterFunc(grace, func() { _ = p.cmd.Process.Kill() })
	defer kill.Stop()
	<-p.ended
	p.output.Close()
}

// tail keeps the end of a program's standard error, where a traceback names its cause.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const keep = 1000
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-keep):]
	return len(data), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(strings.ToValidUTF8(string(*t), ""))
	if text == "" {
		return ""
	}
	return ": " + text[strings.LastIndexAny(text, "\r\n")+1:]
}
