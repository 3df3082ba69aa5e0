# docs/production.md explains these values.

# The image that you built from the Dockerfile and pushed, with its tag.
image: ""
# As in a pod: [{name: my-login}].
imagePullSecrets: []

# The text of reckon.yaml, given as `--set-file config=reckon.yaml`. It goes into a ConfigMap, so write secrets as ${NAME}.
config: ""

# The names of your Secrets. Each of their keys becomes an environment variable.
secrets: []

# A Deployment for each entry. Yours are added to these two, unless you set them to null.
# The Service leads to those that have the role http.
workers:
  pipeline:
    roles: [intake, process]
    replicas: 2
    resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 1Gi}}
  console:
    roles: [http]
    replicas: 1
    resources: {requests: {cpu: 50m, memory: 128Mi}, limits: {memory: 1Gi}}

# These repeat http.listen of the config. The scheme is HTTPS if it has http.tls.
http: {port: 8640, scheme: HTTP}

# More volumes for every pod, such as certificates, .proto files, or a shared folder for cold storage.
volumes: []
volumeMounts: []

podAnnotations: {}
