#!/bin/sh
# The image's `taskproof`. As a container's first process it runs under an init, which reaps what agents leave behind.
if [ $$ -eq 1 ]; then
  exec tini -- node /opt/taskproof/dist/taskproof.js "$@"
fi
exec node /opt/taskproof/dist/taskproof.js "$@"
