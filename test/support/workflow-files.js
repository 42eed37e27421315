import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { PROJECT_HEADER } from '@/domain/local-api';
import { createProject } from '@/server/team/projects';
import { apiClient } from './clients.js';
import { test as base } from './harness.js';

export const samplePath = (name) => resolve('test/samples/workflows', `${name}.yml`);

/** A version 1 file, from steps by workflow. A step is a name, or its keys. */
export const workflowFile = (workflows) =>
  stringify({
    version: 1,
    type: 'kandev_workflow',
    workflows: Object.entries(workflows).map(([name, steps]) => ({
      name,
      steps: steps.map((step, position) => ({ position, ...(typeof step === 'string' ? { name: step } : step) })),
    })),
  });

/** Each test has a project to itself, on the file's server. */
export const test = base.extend({
  async project({ server }, use) {
    const { log, authenticator } = server.services;
    const name = randomUUID();
    const { userId } = await authenticator.identify({ bearer: authenticator.localToken });
    await log.commit((tx) => createProject(tx, name, userId));
    const headers = { ...server.headers, [PROJECT_HEADER]: Buffer.from(name).toString('base64url') };
    const api = apiClient(server.url, headers);
    const list = () => api.workflows.list.query();
    await use({
      api,
      headers,
      names: async () => (await list()).map((workflow) => workflow.name),
      workflow: async (wanted) => (await list()).find((workflow) => workflow.name === wanted),
    });
    expect(server.loggedErrors.splice(0)).toEqual([]);
  },
});
