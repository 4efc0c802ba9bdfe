{{- define "metadata"}}
metadata:
  name: {{q .JobName}}
  {{- with .Namespace}}
  namespace: {{q .}}
  {{- end}}
  labels:
    app.kubernetes.io/name: ocrsweep
{{- end}}

{{- define "resources" -}}
{cpu: "{{.CPUs}}", memory: "{{.MemoryGiB}}Gi"{{with .GPUs}}, nvidia.com/gpu: "{{.}}"{{end}}}
{{- end}}

{{- range .}}
{{- if .Shards -}}
---
apiVersion: v1
kind: ConfigMap
{{- template "metadata" .}}
immutable: true
data:
  experiment.yaml: {{q .Experiment}}
{{end -}}
---
apiVersion: batch/v1
kind: Job
{{- template "metadata" .}}
spec:
  {{- if .Shards}}
  completionMode: Indexed
  completions: {{.Shards}}
  parallelism: {{.Parallel}}
  backoffLimitPerIndex: 3
  {{- else}}
  backoffLimit: 1
  {{- end}}
  # A pod is replaced only once it has let go of its folder. Pre-emption costs no retry.
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      {{- with .ServiceAccount}}
      serviceAccountName: {{q .}}
      {{- end}}
      {{- with .DeadlineSeconds}}
      activeDeadlineSeconds: {{.}}
      {{- end}}
      {{- with .NodeSelector}}
      nodeSelector:
        {{- range $key, $value := .}}
        {{q $key}}: {{q $value}}
        {{- end}}
      {{- end}}
      {{- with .Tolerations}}
      tolerations:
        {{- range .}}
        - {key: {{q .Key}}, operator: {{q (or .Operator "Equal")}}, value: {{q .Value}}, effect: {{q .Effect}}}
        {{- end}}
      {{- end}}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        {{- with .RunAsUser}}
        runAsUser: {{.}}
        {{- end}}
        {{- with .FSGroup}}
        fsGroup: {{.}}
        fsGroupChangePolicy: OnRootMismatch
        {{- end}}
      containers:
        - name: ocrsweep
          image: {{q .Image}}
          args:
            {{- range .Args}}
            - {{q .}}
            {{- end}}
          workingDir: {{q .Mount}}
          {{- with .Secret}}
          envFrom: [{secretRef: {name: {{q .}}}}]
          {{- end}}
          resources:
            {{- if .Shards}}
            requests: {{template "resources" .}}
            limits: {{template "resources" .}}
            {{- else}}
            requests: {cpu: 100m, memory: 512Mi}
            limits: {cpu: "1", memory: 8Gi}
            {{- end}}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: shared, mountPath: {{q .Mount}}}
            {{- with .FrozenMount}}
            - {name: experiment, mountPath: {{q .}}, readOnly: true}
            {{- end}}
      volumes:
        - {name: shared, persistentVolumeClaim: {claimName: {{q .Claim}}}}
        {{- if .Shards}}
        - {name: experiment, configMap: {name: {{q .JobName}}}}
        {{- end}}
{{end -}}
