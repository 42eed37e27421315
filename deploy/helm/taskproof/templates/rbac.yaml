apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "taskproof.serverMetadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "taskproof.workspaceMetadata" . | nindent 2 }}
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [create, get, list, watch, delete]
  - apiGroups: ['']
    resources: [persistentvolumeclaims]
    verbs: [create, get, list, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "taskproof.workspaceMetadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "taskproof.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "taskproof.name" . }}
    namespace: {{ .Release.Namespace | quote }}
