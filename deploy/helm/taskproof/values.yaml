# docs/kubernetes.md describes these.

# Built from Taskproof's Dockerfile, and pushed where the cluster can pull it.
image:
  repository: taskproof
  # Empty: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# The address that browsers use, such as https://tasks.example.com. Empty: reach it with kubectl port-forward.
publicUrl: ""
# A wildcard address for previews, such as https://*.preview.example.com.
previewUrl: ""

database:
  # A Secret with PostgreSQL's URL. Empty: the embedded database, on the server's volume.
  existingSecret: ""
  key: DATABASE_URL

# Secrets whose keys become the server's variables, such as ANTHROPIC_API_KEY.
envFromSecrets: []
# More variables, as in a container's `env`.
extraEnv: []
# More flags for `taskproof serve`.
extraArgs: []

# The server's data folder. It is kept when the release is uninstalled.
persistence:
  size: 20Gi
  # Empty: the cluster's default.
  storageClass: ""
  existingClaim: ""

service:
  type: ClusterIP
  port: 8765

# For the hosts of publicUrl and previewUrl.
ingress:
  enabled: false
  className: ""
  annotations: {}
  # A Secret with a certificate for both.
  tlsSecret: ""

resources:
  requests:
    cpu: 500m
    memory: 1Gi
nodeSelector: {}
tolerations: []
affinity: {}

workspaces:
  # Empty: NAME-workspaces. The server can make Pods there, and a Pod can mount any Secret of its namespace.
  namespace: ""
  # Made with the "restricted" Pod Security level, and kept when the release is uninstalled.
  createNamespace: true
  # Empty: the cluster's default.
  storageClass: ""
  volumeGigabytes: 10
  # For a container whose repository sets no limit, as a LimitRange. Null for none.
  defaultResources:
    requests:
      cpu: 250m
      memory: 512Mi
  # A ResourceQuota's `hard`, such as {pods: 20, requests.memory: 64Gi}. Empty for none.
  quota: {}
  # Lets workspaces reach the server, DNS and public addresses, and lets nothing in.
  networkPolicy:
    enabled: true
    # The cluster's DNS, as a NetworkPolicy's peers.
    dns:
      - namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: kube-system
        podSelector:
          matchLabels:
            k8s-app: kube-dns
    # More egress rules, such as for a package mirror with a private address.
    extraEgress: []
