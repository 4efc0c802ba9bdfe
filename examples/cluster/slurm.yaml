# A cluster file for Slurm, to pass to ocrsweep submit --cluster. docs/cluster.md explains the keys.
classes:
  - name: cpu
    cpus: 8
    memory_gib: 16
    time: 4h
    partition: compute
    constraint: genoa
    rate: 0.40
  - name: gpu
    memory_gib: 16
    time: 90m
    partition: accel
    gres: gpu:l4:1
    rate: 1.20
