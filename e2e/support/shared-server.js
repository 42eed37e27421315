import { apiClient, bearer } from '../../test/support/clients.js';
import { Program } from '../../test/support/program.js';
import { WORKER_FLAGS } from '../../test/support/quick-start.js';
import { claimOwner, inProject } from '../../test/support/team.js';

/** One running program for many tests, each of which works in a project of its own. */
export class SharedServer {
  projects = 0;

  static async start(scratch) {
    const program = await Program.create(scratch);
    // It serves dozens of tests, so optimising its code pays.
    program.nodeFlags = WORKER_FLAGS;
    await program.serve();
    const { headers: ownerHeaders } = await claimOwner(program);
    return Object.assign(new SharedServer(), { program, ownerHeaders });
  }

  async addProject() {
    const { url, token } = this.program;
    const { id: projectId } = await this.program.api.project.create.mutate({ name: `Shop ${++this.projects}` });
    const api = apiClient(url, { ...bearer(token), ...inProject(projectId) });

    /** Agents and runs take memory and the server's slots, which the next test needs. */
    async function endWork() {
      const { items } = await api.tasks.list.query({ limit: 200 });
      const begun = items.filter(({ sessions, schedule, race }) => sessions.length > 0 || schedule || race);
      for (const { id: taskId } of begun) await api.tasks.delete.mutate({ taskId });
    }
    return { url, api, projectId, endWork };
  }
}
