# One image for the server and for a workspace's container. docs/containers.md describes its arguments and secrets.

# Debian with Node 20.20 or newer, npm, and a user 1000.
ARG BASE_IMAGE=node:20-bookworm-slim
# `source` builds the program here. `prebuilt` takes dist/ as `npm run build` left it.
ARG PROGRAM=source

FROM ${BASE_IMAGE} AS npm
# Both files are optional build secrets, for a private registry.
ENV NPM_CONFIG_USERCONFIG=/run/secrets/npmrc \
    NODE_EXTRA_CA_CERTS=/run/secrets/ca \
    NPM_CONFIG_AUDIT=false \
    NPM_CONFIG_FUND=false \
    NPM_CONFIG_UPDATE_NOTIFIER=false

FROM npm AS agents
# npm packages, separated by spaces.
ARG AGENTS=""
RUN --mount=type=secret,id=npmrc --mount=type=secret,id=ca \
    mkdir -p /opt/agents/bin \
    && if [ -n "$AGENTS" ]; then npm install --global --prefix /opt/agents $AGENTS && rm -rf /root/.npm; fi

FROM npm AS dependencies
WORKDIR /opt/taskproof
COPY package.json package-lock.json ./
# tRPC names Next and TypeScript as peers, so npm installs them too. Only the build uses them, and they are 400 MB.
RUN --mount=type=secret,id=npmrc --mount=type=secret,id=ca \
    npm ci --omit=dev --ignore-scripts \
    && cd node_modules \
    && rm -rf /root/.npm next @next @img react react-dom typescript @typescript playwright playwright-core @playwright

FROM npm AS source
WORKDIR /build
COPY package.json package-lock.json ./
RUN --mount=type=secret,id=npmrc --mount=type=secret,id=ca \
    npm ci --include=dev && rm -rf /root/.npm
COPY . .
RUN node scripts/build.mjs

FROM scratch AS prebuilt
COPY dist /build/dist

FROM ${PROGRAM} AS program

FROM ${BASE_IMAGE}
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git git-lfs openssh-client procps tini \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner=1000 --group=1000 /data /work /work/home
ENV PATH=/opt/agents/bin:$PATH \
    TASKPROOF_HOME=/data
WORKDIR /work
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8765/healthz"]
ENTRYPOINT ["taskproof"]
CMD ["serve", "--host", "0.0.0.0"]
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000

# What changes most often comes last.
COPY deploy/taskproof.sh /usr/local/bin/taskproof
COPY --from=dependencies /opt/taskproof /opt/taskproof
COPY --from=agents /opt/agents /opt/agents
COPY drizzle /opt/taskproof/drizzle
COPY --from=program /build/dist /opt/taskproof/dist
