import { z } from 'zod';
import { installation } from '@/common/installation';
import { requireRole } from '@/domain/access';
import { requestKey } from '@/domain/fields';
import type { ProjectSnapshot } from '@/domain/live';
import { findCommittedFilesInput, repositoryPath } from '@/domain/task-input';
import { projectNameInput, whoAmIInput } from '@/domain/team-input';
import { repositorySettingsInput } from '@/domain/workspace-input';
import { readSlotQueue } from '../../capacity/queue-publisher';
import { countOpenApprovals } from '../../control/attempt-row';
import type { Db } from '../../db/database';
import { listForges } from '../../forges/forge-rows';
import { follow } from '../../live/follow';
import { projectStream } from '../../live/stream';
import { readTotals } from '../../proof/attention';
import { readSandboxState } from '../../sandbox/sandbox-state';
import { readBoard } from '../../tasks/task-queries';
import { listTeammates } from '../../team/members';
import { readSettings, saveSettings } from '../../team/projects';
import { readSource } from '../../workflow-files/sync/workflow-sync';
import { listWorkflows } from '../../workflows/workflows';
import { findCommittedFiles } from '../../workspaces/committed-files';
import { inspectRepository, listRepositories, saveRepository } from '../../workspaces/repositories';
import { procedure, relay, resumable, router } from './procedure';

export const projectRouter = router({
  me: procedure.input(whoAmIInput).query(({ ctx, input }) => ctx.projects.whoAmI(ctx.actor, input)),
  create: procedure
    .input(projectNameInput.extend({ sandbox: z.boolean().optional() }))
    .mutation(({ ctx, input }) => ctx.projects.create(ctx.actor, input)),
  rename: procedure.input(projectNameInput).mutation(({ ctx, input }) => ctx.projects.rename(ctx.actor, input.name)),

  follow: procedure.input(resumable).subscription((call) => {
    const { actor, agents, log } = call.ctx;
    requireRole(actor, 'viewer');
    const readSnapshot = async (db: Db): Promise<ProjectSnapshot> => {
      const workflows = await listWorkflows(db, actor.projectId);
      const repositories = await listRepositories(db, actor.projectId);
      const settings = await readSettings(db, actor.projectId);
      return {
        attention: await readTotals(db, actor.projectId),
        openApprovals: await countOpenApprovals(db, actor.projectId),
        settings,
        sandbox: await readSandboxState(db, actor.projectId),
        slotQueue: await readSlotQueue(db, actor.projectId),
        people: await listTeammates(db, actor.projectId),
        workflows,
        workflowSource: await readSource(db, actor.projectId),
        repositories,
        forges: await listForges(db, actor.projectId),
        agents: await agents.list(actor, db),
        tasks: await readBoard(db, workflows),
      };
    };
    return relay(call, (options) => follow(log, projectStream(actor.projectId), readSnapshot, options));
  }),

  inspectRepository: procedure
    .input(z.object({ path: repositoryPath }))
    .query(({ ctx, input }) => inspectRepository(ctx, ctx.actor, input.path)),

  findFiles: procedure
    .input(findCommittedFilesInput)
    .query(({ ctx, input }) => findCommittedFiles(ctx, ctx.actor, input)),

  saveRepository: procedure
    .input(repositorySettingsInput)
    .mutation(({ ctx, input }) => saveRepository(ctx, ctx.actor, input)),

  saveSettings: procedure
    .input(
      z
        .object({
          acceptsObservedChange: z.boolean(),
          decidesInBrowserOnly: z.boolean(),
          requiresApproval: z.boolean(),
        })
        .partial(),
    )
    .mutation(({ ctx, input }) => saveSettings(ctx.log, ctx.actor, input)),

  /** How a client on the server's machine starts the stdio MCP server. */
  mcpCommand: procedure.query(({ ctx: { actor, dataDir } }) => {
    requireRole(actor, 'owner');
    return { command: process.execPath, args: [installation.program, 'mcp', '--data-dir', dataDir] };
  }),

  startDemo: procedure
    .input(z.object({ requestKey }))
    .mutation(({ ctx, input }) => ctx.demo.start(ctx.actor, input.requestKey)),

  startDemoRace: procedure
    .input(z.object({ requestKey }))
    .mutation(({ ctx, input }) => ctx.demo.startRace(ctx.actor, input.requestKey)),
});
