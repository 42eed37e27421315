# Add this to compose.yaml to let repositories run their workspaces in containers.
#
# The Docker socket is root on the host. Whoever can run a program in the server's container then has that: also the
# agent of any repository that still runs on the server. Read docs/containers.md first.
services:
  server:
    command:
      - serve
      - --host=0.0.0.0
      - --public-url=${TASKPROOF_PUBLIC_URL:-http://localhost:8765}
      - --containers=docker
      - --runner-url=http://server:8765
      - --container-network=${COMPOSE_PROJECT_NAME}_default
    volumes:
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
    group_add:
      - ${DOCKER_GROUP_ID:?Set DOCKER_GROUP_ID in deploy/.env to the group id of the Docker socket}
