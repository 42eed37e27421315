apiVersion: v2
name: taskproof
description: Hand tasks to coding agents, with a Pod for each workspace.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.26.0-0"
