{{- if .Values.ingress.enabled }}
{{- $publicUrl := required "With ingress.enabled, set publicUrl, such as https://tasks.example.com." .Values.publicUrl }}
{{- $hosts := list }}
{{- range compact (list $publicUrl .Values.previewUrl) }}
{{- $hosts = append $hosts (urlParse .).hostname }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "taskproof.serverMetadata" . | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - secretName: {{ quote . }}
      hosts: {{ toJson $hosts }}
  {{- end }}
  rules:
    {{- range $hosts }}
    - host: {{ quote . }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "taskproof.name" $ }}
                port:
                  name: http
    {{- end }}
{{- end }}
