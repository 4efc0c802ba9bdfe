# A cluster file for Kubernetes, to pass to ocrsweep submit --cluster. docs/cluster.md explains the keys.
scheduler: kubernetes
namespace: ocr
claim: tables
mount: /data
classes:
  - name: cpu
    image: registry.example/ocrsweep:cpu
    cpus: 8
    node_selector: {node.kubernetes.io/instance-type: c7a.4xlarge}
    rate: 0.41
  - name: gpu
    image: registry.example/ocrsweep:gpu
    gpus: 1
    memory_gib: 16
    time: 90m
    node_selector: {node.kubernetes.io/instance-type: g6.2xlarge}
    tolerations: [{key: spot, value: "true", effect: NoSchedule}]
    rate: 0.98
