{{/* Short enough for the suffixes that other names add. */}}
{{- define "taskproof.name" -}}
{{- $name := ternary .Release.Name (printf "%s-taskproof" .Release.Name) (contains "taskproof" .Release.Name) -}}
{{- $name | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "taskproof.workspaceNamespace" -}}
{{- .Values.workspaces.namespace | default (printf "%s-workspaces" (include "taskproof.name" .)) -}}
{{- end }}

{{- define "taskproof.selectorLabels" -}}
app.kubernetes.io/name: taskproof
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "taskproof.labels" -}}
{{ include "taskproof.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "taskproof.serverMetadata" -}}
name: {{ include "taskproof.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "taskproof.labels" . | nindent 2 }}
{{- end }}

{{- define "taskproof.workspaceMetadata" -}}
name: {{ include "taskproof.name" . }}
namespace: {{ include "taskproof.workspaceNamespace" . | quote }}
labels:
  {{- include "taskproof.labels" . | nindent 2 }}
{{- end }}
