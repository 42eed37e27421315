{{- with .Values.workspaces.quota }}
apiVersion: v1
kind: ResourceQuota
metadata:
  {{- include "taskproof.workspaceMetadata" $ | nindent 2 }}
spec:
  hard:
    {{- toYaml . | nindent 4 }}
{{- end }}
