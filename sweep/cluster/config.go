package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"time"

	"ocrsweep/internal/yamlfile"
)

// The schedulers that a Config can name.
const (
	Slurm      = "slurm"
	Kubernetes = "kubernetes"
)

// Config describes a cluster. It outlives any one experiment.
type Config struct {
	Scheduler string  `yaml:"scheduler"`
	Classes   []Class `yaml:"classes"`
	Pods      `yaml:",inline"`
}

// Pods holds what all pods of a Kubernetes cluster have in common.
type Pods struct {
	Namespace string `yaml:"namespace"`
	// Claim names a PersistentVolumeClaim that all pods mount at Mount.
	Claim          string `yaml:"claim"`
	Mount          string `yaml:"mount"`
	ServiceAccount string `yaml:"service_account"`
	// Secret becomes environment variables, for an engine's API key.
	Secret    string `yaml:"secret"`
	RunAsUser *int   `yaml:"run_as_user"`
	FSGroup   *int   `yaml:"fs_group"`
}

// Class is one kind of machine, and what a shard asks of it.
type Class struct {
	Name      string `yaml:"name"`
	CPUs      int    `yaml:"cpus"`
	MemoryGiB int    `yaml:"memory_gib"`
	GPUs      int    `yaml:"gpus"`
	// Time limits one attempt at a shard, as in 4h. Empty leaves that to the scheduler.
	Time string `yaml:"time"`
	// Workers, Instance and Rate hold where the experiment sets none.
	Workers  int     `yaml:"workers"`
	Instance string  `yaml:"instance"`
	Rate     float64 `yaml:"rate"`

	SlurmNodes      `yaml:",inline"`
	KubernetesNodes `yaml:",inline"`
}

// SlurmNodes are sbatch's options of the same names.
type SlurmNodes struct {
	Partition  string `yaml:"partition"`
	Constraint string `yaml:"constraint"`
	Gres       string `yaml:"gres"`
	Account    string `yaml:"account"`
	QOS        string `yaml:"qos"`
	Exclusive  bool   `yaml:"exclusive"`
}

// KubernetesNodes say what a class's pods run, and where.
type KubernetesNodes struct {
	Image        string            `yaml:"image"`
	NodeSelector map[string]string `yaml:"node_selector"`
	Tolerations  []Toleration      `yaml:"tolerations"`
}

// Toleration lets a pod onto tainted nodes.
type Toleration struct {
	Key      string `yaml:"key"`
	Operator string `yaml:"operator"`
	Value    string `yaml:"value"`
	Effect   string `yaml:"effect"`
}

const (
	defaultCPUs      = 4
	defaultGiBPerCPU = 2
	defaultMount     = "/data"
)

var (
	// className has to serve as a folder's name and inside a Kubernetes name.
	className = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,22}[a-z0-9])?$`)
	gpuGres   = regexp.MustCompile(`(^|,)gpu($|[:,])`)
)

// ReadConfig reads a cluster file. With no path it gives Slurm's default partition, with a CPU and a GPU class.
func ReadConfig(file string) (config Config, err error) {
	if file == "" {
		config.Classes = []Class{{Name: "cpu"}, {Name: "gpu", GPUs: 1}}
	} else if err := yamlfile.Read(file, &config); err != nil {
		return config, err
	}
	if err := config.settle(); err != nil {
		return config, fmt.Errorf("%s: %w", file, err)
	}
	return config, nil
}

// settle checks the file, and fills in the defaults.
func (c *Config) settle() error {
	c.Scheduler = cmp.Or(c.Scheduler, Slurm)
	switch {
	case c.Scheduler != Slurm && c.Scheduler != Kubernetes:
		return fmt.Errorf("scheduler is %q, want %s or %s", c.Scheduler, Slurm, Kubernetes)
	case len(c.Classes) == 0:
		return errors.New("it lists no classes")
	case c.Scheduler == Slurm && c.Pods != Pods{}:
		return errors.New("it has settings for pods, which need scheduler: kubernetes")
	case c.Scheduler == Kubernetes && c.Claim == "":
		return errors.New("claim must name the PersistentVolumeClaim that the pods share")
	}
	if c.Mount = path.Clean(cmp.Or(c.Mount, defaultMount)); !path.IsAbs(c.Mount) || c.Mount == "/" {
		return fmt.Errorf("mount %q is not an absolute path below /", c.Mount)
	}
	for i := range c.Classes {
		class := &c.Classes[i]
		if err := class.check(c.Scheduler); err != nil {
			return fmt.Errorf("class %q: %w", class.Name, err)
		}
		if c.find(class.Name) != i {
			return fmt.Errorf("class %q is listed twice", class.Name)
		}
		class.CPUs = cmp.Or(class.CPUs, defaultCPUs)
		class.MemoryGiB = cmp.Or(class.MemoryGiB, class.CPUs*defaultGiBPerCPU)
	}
	return nil
}

func (c Config) find(name string) int {
	return slices.IndexFunc(c.Classes, func(class Class) bool { return class.Name == name })
}

func (c Class) check(scheduler string) error {
	switch {
	case !className.MatchString(c.Name):
		return errors.New("want a name of up to 24 small letters, digits and dashes")
	case min(c.CPUs, c.MemoryGiB, c.GPUs, c.Workers) < 0:
		return errors.New("cpus, memory_gib, gpus and workers cannot be negative")
	case c.Time != "" && c.timeLimit() < time.Minute:
		return fmt.Errorf("time %q: want a minute or more, written as 4h or 90m", c.Time)
	case c.GPUs > 0 && c.Gres != "":
		return errors.New("give gpus or gres, not both")
	case scheduler == Slurm && (c.Image != "" || len(c.NodeSelector)+len(c.Tolerations) > 0):
		return errors.New("image, node_selector and tolerations need scheduler: kubernetes")
	case scheduler == Kubernetes && c.SlurmNodes != SlurmNodes{}:
		return errors.New("partition, constraint, gres, account, qos and exclusive need scheduler: slurm")
	case scheduler == Kubernetes && c.Image == "":
		return errors.New("image must name a build of Dockerfile.cpu or Dockerfile.gpu that the cluster can pull")
	}
	return nil
}

// timeLimit is zero for none.
func (c Class) timeLimit() time.Duration {
	limit, _ := time.ParseDuration(c.Time)
	return limit
}

func (c Class) hasGPU() bool { return c.GPUs > 0 || gpuGres.MatchString(c.Gres) }
