package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
)

// slurmLimit bounds each wait, with room for a machine that is busy with other tests.
const slurmLimit = 4 * time.Minute

// The node claims four CPUs on any machine. The two InAddrAny parameters keep the daemons on loopback.
const slurmConf = `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=%[2]d
SlurmdPort=%[3]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=%[1]s/munge.socket
StateSaveLocation=%[1]s/state
SlurmdSpoolDir=%[1]s/spool
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
PlugStackConfig=%[1]s/plugstack.conf
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MessageTimeout=60
KillWait=5
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=16384 Features=fast
PartitionName=main Nodes=localhost Default=YES State=UP
PartitionName=other Nodes=localhost State=UP
`

// startSlurm runs a cluster of one node that shares nothing with any Slurm on this machine. Commands reach it through
// the environment.
func startSlurm(t *testing.T) {
	t.Helper()
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	for _, program := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		if _, err := exec.LookPath(program); err != nil || os.Geteuid() != 0 {
			stop := t.Skip
			if os.Getenv("CI") == "true" {
				stop = t.Fatal
			}
			stop("needs root, and Debian's slurmctld, slurmd, slurm-client and munge")
		}
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SLURM_") || strings.HasPrefix(name, "SBATCH_") || strings.HasPrefix(name, "SCANCEL_") {
			t.Setenv(name, "")
			noError(t, os.Unsetenv(name))
		}
	}
	// A socket's path is limited to 107 bytes, which t.TempDir can pass.
	dir, err := os.MkdirTemp("", "slurm-")
	noError(t, err)
	t.Cleanup(func() { noError(t, os.RemoveAll(dir)) })
	conf, ports := filepath.Join(dir, "slurm.conf"), freePorts(t, 2)
	noError(t, os.WriteFile(conf, fmt.Appendf(nil, slurmConf, dir, ports[0], ports[1]), 0o600))
	noError(t, os.WriteFile(dir+"/munge.key", []byte(rand.Text()+rand.Text()), 0o600))
	noError(t, os.Mkdir(dir+"/state", 0o700))
	noError(t, os.Mkdir(dir+"/spool", 0o700))
	t.Setenv("SLURM_CONF", conf)
	t.Cleanup(func() { expectNoProcessWith(t, "SLURM_CONF="+conf) })

	startDaemon(t, "munged", "--foreground", "--force", "--socket="+dir+"/munge.socket", "--key-file="+dir+"/munge.key",
		"--pid-file="+dir+"/munge.pid", "--seed-file="+dir+"/munge.seed", "--origin=127.0.0.1")
	waitUntil(t, "munged listens", func() bool { _, err := os.Stat(dir + "/munge.socket"); return err == nil })
	startDaemon(t, "slurmctld", "-D", "-f", conf)
	startDaemon(t, "slurmd", "-D", "-f", conf, "-N", "localhost")
	waitUntil(t, "the node is idle", func() bool {
		state, _ := slurmSays("sinfo", "--noheader", "--partition=main", "--format=%T")
		return state == "idle"
	})
	t.Cleanup(func() {
		_, _ = slurmSays("scancel", "--user=root")
		waitUntil(t, "the queue is empty", func() bool { queue, _ := slurmSays("squeue", "--noheader"); return queue == "" })
	})
}

func freePorts(t *testing.T, count int) (ports []int) {
	t.Helper()
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		noError(t, err)
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

func startDaemon(t *testing.T, args ...string) {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	var log bytes.Buffer
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, 10*time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	t.Cleanup(func() {
		stop()
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("%s:\n%s", args[0], &log)
		}
	})
	noError(t, cmd.Start())
}

// expectNoProcessWith finds the test's daemons and tasks by a variable that only they inherited.
func expectNoProcessWith(t *testing.T, variable string) {
	t.Helper()
	var left []int
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		all, err := procfs.AllProcs()
		noError(t, err)
		left = nil
		for _, process := range all {
			if environment, _ := process.Environ(); slices.Contains(environment, variable) {
				left = append(left, process.PID)
			}
		}
		if len(left) == 0 {
			return
		}
	}
	for _, pid := range left {
		t.Errorf("process %d was left behind; killing it gave %v", pid, syscall.Kill(pid, syscall.SIGKILL))
	}
}

func slurmSays(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), slurmLimit)
	defer cancel()
	output, err := exec.CommandContext(ctx, args[0], args[1:]...).Output()
	return strings.TrimSpace(string(output)), err
}

func waitUntil(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(slurmLimit); !happened(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
