import { agentsRouter } from './agents';
import { backupRouter } from './backup';
import { branchesRouter } from './branches';
import { capacityRouter } from './capacity';
import { changesRouter } from './changes';
import { chatRouter } from './chat';
import { commentsRouter, reviewsRouter } from './comments';
import { controlRouter } from './control';
import { feedbackRouter } from './feedback';
import { forgesRouter } from './forges';
import { historyRouter } from './history';
import { inboxRouter } from './inbox';
import { intakeRouter } from './intake';
import { presenceRouter, pushRouter } from './notify';
import { previewRouter } from './previews';
import { router } from './procedure';
import { projectRouter } from './project';
import { attentionRouter, proofRouter } from './proof';
import { proposalsRouter } from './proposals';
import { pullRequestsRouter } from './pull-requests';
import { racesRouter } from './races';
import { repositoriesRouter } from './repositories';
import { runnersRouter } from './runners';
import { runsRouter, schedulesRouter } from './runs';
import { sandboxRouter } from './sandbox';
import { searchRouter } from './search';
import { tasksRouter } from './tasks';
import { accountRouter, teamRouter } from './team';
import { terminalRouter } from './terminal';
import { tokensRouter } from './tokens';
import { observedRouter, usageRouter } from './usage';
import { usageLimitsRouter } from './usage-limits';
import { workflowFilesRouter, workflowSyncRouter } from './workflow-files';
import { workflowsRouter } from './workflows';
import { workspaceRouter } from './workspace';

export const appRouter = router({
  project: projectRouter,
  sandbox: sandboxRouter,
  capacity: capacityRouter,
  runners: runnersRouter,
  team: teamRouter,
  account: accountRouter,
  presence: presenceRouter,
  push: pushRouter,
  agents: agentsRouter,
  backup: backupRouter,
  workflows: workflowsRouter,
  workflowFiles: workflowFilesRouter,
  workflowSync: workflowSyncRouter,
  tasks: tasksRouter,
  races: racesRouter,
  changes: changesRouter,
  chat: chatRouter,
  usageLimits: usageLimitsRouter,
  history: historyRouter,
  search: searchRouter,
  proof: proofRouter,
  proposals: proposalsRouter,
  attention: attentionRouter,
  inbox: inboxRouter,
  control: controlRouter,
  schedules: schedulesRouter,
  runs: runsRouter,
  ciTokens: tokensRouter('ciTokens'),
  personalTokens: tokensRouter('personalTokens'),
  workspace: workspaceRouter,
  terminal: terminalRouter,
  preview: previewRouter,
  forges: forgesRouter,
  repositories: repositoriesRouter,
  branches: branchesRouter,
  pullRequests: pullRequestsRouter,
  feedback: feedbackRouter,
  comments: commentsRouter,
  reviews: reviewsRouter,
  intake: intakeRouter,
  usage: usageRouter,
  observed: observedRouter,
});

export type AppRouter = typeof appRouter;
