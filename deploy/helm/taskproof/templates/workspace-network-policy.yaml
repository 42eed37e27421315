{{- if .Values.workspaces.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "taskproof.workspaceMetadata" . | nindent 2 }}
spec:
  {{- if .Values.workspaces.createNamespace }}
  # Every Pod, so that one cannot be made outside the policy by leaving a label off.
  podSelector: {}
  {{- else }}
  podSelector:
    matchExpressions:
      - key: taskproof.dev/server
        operator: Exists
  {{- end }}
  # No ingress rule: a Pod dials the server, and terminals and previews travel over that connection.
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}
          podSelector:
            matchLabels:
              {{- include "taskproof.selectorLabels" . | nindent 14 }}
      ports:
        - port: {{ .Values.service.port }}
    {{- with .Values.workspaces.networkPolicy.dns }}
    - to:
        {{- toYaml . | nindent 8 }}
      ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
    {{- end }}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 0.0.0.0/8
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 127.0.0.0/8
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 224.0.0.0/3
        - ipBlock:
            cidr: 2000::/3
    {{- with .Values.workspaces.networkPolicy.extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
