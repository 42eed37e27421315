{{- if .Values.workspaces.createNamespace }}
{{- if eq (include "taskproof.workspaceNamespace" .) .Release.Namespace }}
{{- fail "workspaces.namespace is the release's own. Choose another, or set workspaces.createNamespace to false." }}
{{- end }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ include "taskproof.workspaceNamespace" . | quote }}
  labels:
    {{- include "taskproof.labels" . | nindent 4 }}
    # Without this, the right to make Pods would be the right to take over a node.
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    # Its claims hold the workspaces' files.
    helm.sh/resource-policy: keep
{{- end }}
