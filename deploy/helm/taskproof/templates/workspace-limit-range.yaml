{{- with .Values.workspaces.defaultResources }}
apiVersion: v1
kind: LimitRange
metadata:
  {{- include "taskproof.workspaceMetadata" $ | nindent 2 }}
spec:
  limits:
    - type: Container
      {{- with .requests }}
      defaultRequest:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .limits }}
      default:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
