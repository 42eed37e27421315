import { randomUUID } from 'node:crypto';

export const WRITE = { envelope: { mutation_mode: 'workspace_write' } };

/** A registered directory, and ways to run attempts in it. */
export class RegisteredFolder {
  static async register(host, root) {
    const site = Object.assign(new RegisteredFolder(), { host, root, workspaceId: randomUUID() });
    await site.do('registerWorkspace', { root, workspaceId: site.workspaceId });
    return site;
  }

  do = (command, input) => this.host.api.control[command].mutate(input);
  read = (query, { id }) => this.host.api.control[query].query({ id });
  task = ({ taskId }) => this.host.api.tasks.wait.query({ taskId });

  plan(agentId, fields) {
    return this.do('plan', { objective: 'Look around', agentId, workspaceId: this.workspaceId, ...fields });
  }

  async planScript(script, fields) {
    const { id } = await this.do('registerAgent', { agentId: randomUUID(), argv: ['sh', '-c', script] });
    return this.plan(id, fields);
  }

  async approve({ id }) {
    await this.do('requestApproval', { id });
    return this.do('decideApproval', { id, decision: 'approve' });
  }

  launch = ({ id }, fields) => this.do('launch', { id, ...fields });

  async ended(attempt) {
    for (;;) {
      const seen = await this.read('wait', attempt);
      if (seen.execution !== 'running') return seen;
    }
  }

  run = async (attempt) => this.ended(await this.launch(attempt));

  /** The first line that a running command prints. */
  async firstLine(attempt) {
    for (;;) {
      const { output } = await this.read('details', attempt);
      if (output) return output.split('\n')[0];
      await this.read('wait', attempt);
    }
  }

  actions = async (attempt) => (await this.read('details', attempt)).records.map(({ action }) => action);
}
