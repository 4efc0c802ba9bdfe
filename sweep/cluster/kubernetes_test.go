package cluster

import (
	"bytes"
	"io"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/util/validation"

	"ocrsweep/results"
)

// objectsOf decodes as strictly as the API server: an unknown, doubled or miscased field is an error.
func objectsOf(t *testing.T, config Config, experiment results.Experiment, out string, classes ...string) (objects []runtime.Object) {
	t.Helper()
	jobs, err := jobsOf(t, config, experiment, out, classes...)
	noError(t, err)
	var manifest bytes.Buffer
	noError(t, config.WriteManifest(t.Context(), jobs, &manifest, io.Discard))
	scheme := runtime.NewScheme()
	noError(t, batchv1.AddToScheme(scheme))
	noError(t, corev1.AddToScheme(scheme))
	decoder := json.NewSerializerWithOptions(json.DefaultMetaFactory, scheme, scheme, json.SerializerOptions{Yaml: true, Strict: true})
	for document := range strings.SplitSeq(strings.TrimPrefix(manifest.String(), "---\n"), "\n---\n") {
		object, _, err := decoder.Decode([]byte(document), nil, nil)
		if err != nil {
			t.Fatalf("%v in\n%s", err, document)
		}
		objects = append(objects, object)
	}
	return objects
}

func same(t *testing.T, got, want []any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestManifestPlacesEachClassOnItsNodes(t *testing.T) {
	experiment := experimentWith("tesseract", "rapidocr:device=cuda")
	experiment.Dataset = "/data/no such tables"
	objects := objectsOf(t, documented(t, Kubernetes), experiment, "/data/runs/big", "cpu", "gpu")
	if len(objects) != 6 {
		t.Fatalf("%d objects, want 6", len(objects))
	}
	cpu, frozen := objects[1].(*batchv1.Job).Spec.Template.Spec, objects[3].(*corev1.ConfigMap)
	job, gather := objects[4].(*batchv1.Job), objects[5].(*batchv1.Job).Spec.Template.Spec
	pod := job.Spec.Template.Spec
	container := pod.Containers[0]
	limit := func(pod corev1.PodSpec, name corev1.ResourceName) string {
		return new(pod.Containers[0].Resources.Limits[name]).String()
	}
	same(t, []any{*job.Spec.CompletionMode, *job.Spec.Completions, *job.Spec.Parallelism, *pod.ActiveDeadlineSeconds, job.Namespace, frozen.Namespace},
		[]any{batchv1.IndexedCompletion, int32(8), int32(3), int64(5400), "ocr", "ocr"})
	same(t, []any{limit(pod, "nvidia.com/gpu"), limit(pod, "cpu"), limit(pod, "memory"), limit(cpu, "nvidia.com/gpu"), limit(cpu, "cpu"), container.Resources.Requests},
		[]any{"1", "4", "16Gi", "0", "8", container.Resources.Limits})
	same(t, []any{container.Image, pod.NodeSelector, pod.Tolerations}, []any{
		"registry.example/ocrsweep:gpu", map[string]string{"node.kubernetes.io/instance-type": "g6.2xlarge"},
		[]corev1.Toleration{{Key: "spot", Operator: "Equal", Value: "true", Effect: "NoSchedule"}, {Key: "nvidia.com/gpu", Operator: "Exists"}},
	})
	same(t, []any{container.Args, pod.Volumes[0].PersistentVolumeClaim.ClaimName, container.VolumeMounts[0].MountPath, pod.Volumes[1].ConfigMap.Name}, []any{
		[]string{"sweep", path.Join(container.VolumeMounts[1].MountPath, experimentFile), "--shard=auto/8", "--out=/data/runs/big/gpu", "--workers=4"},
		"tables", "/data", frozen.Name,
	})
	same(t, []any{gather.Containers[0].Args, gather.Containers[0].Image, gather.NodeSelector, limit(gather, "nvidia.com/gpu")},
		[]any{[]string{"gather", "/data/runs/big/gpu"}, "registry.example/ocrsweep:cpu", cpu.NodeSelector, "0"})
}

func TestManifestKeepsAwkwardTextAsText(t *testing.T) {
	name := strings.Repeat("a", 24)
	config, err := configOf(t, "scheduler: kubernetes\nclaim: c\nsecret: keys\nservice_account: s\nrun_as_user: 1000\nfs_group: 0\nclasses: [{name: "+name+", image: i}]")
	noError(t, err)
	config.Classes[0].NodeSelector = map[string]string{"on": "true", "x": "\n---\n" + awkward}
	experiment := experimentWith("exec:command=" + awkward)
	experiment.Dataset = "/data/" + awkward
	objects := objectsOf(t, config, experiment, "/data/$(HOME) 'x'")
	thawed, err := thaw([]byte(objects[0].(*corev1.ConfigMap).Data[experimentFile]))
	noError(t, err)
	pod, gather := objects[1].(*batchv1.Job).Spec.Template.Spec, objects[2].(*batchv1.Job)
	same(t, []any{thawed.Engine, thawed.Dataset, pod.NodeSelector, pod.Containers[0].Args[3:]},
		[]any{experiment.Engine, experiment.Dataset, config.Classes[0].NodeSelector, []string{"--out=/data/$$(HOME) 'x'/" + name, "--workers=4", "--allow"}})
	same(t, []any{*pod.SecurityContext.RunAsUser, *pod.SecurityContext.FSGroup, pod.Containers[0].EnvFrom[0].SecretRef.Name, len(gather.Spec.Template.Spec.Containers[0].EnvFrom)},
		[]any{int64(1000), int64(0), "keys", 0})
	if faults := validation.IsDNS1123Label(gather.Name); len(faults) > 0 {
		t.Error(faults)
	}
}

func TestManifestRefusesPathsThatPodsCannotSee(t *testing.T) {
	config := documented(t, Kubernetes)
	for _, paths := range [][2]string{{"/database/tables", "/data/runs"}, {"/data/tables", "/data/../runs"}} {
		experiment := experimentWith("tesseract")
		experiment.Dataset = paths[0]
		jobs, err := jobsOf(t, config, experiment, paths[1])
		noError(t, err)
		refused(t, config.WriteManifest(t.Context(), jobs, io.Discard, io.Discard), "is not on the volume")
	}
}
