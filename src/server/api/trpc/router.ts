import { agentsRouter } from './agents';
import { chatRouter } from './chat';
import { router } from './procedure';
import { projectRouter } from './project';
import { attentionRouter, ciTokensRouter, proofRouter } from './proof';
import { tasksRouter } from './tasks';
import { workflowFilesRouter, workflowSyncRouter } from './workflow-files';
import { workflowsRouter } from './workflows';
import { terminalRouter, workspaceRouter } from './workspace';

export const appRouter = router({
  project: projectRouter,
  agents: agentsRouter,
  workflows: workflowsRouter,
  workflowFiles: workflowFilesRouter,
  workflowSync: workflowSyncRouter,
  tasks: tasksRouter,
  chat: chatRouter,
  proof: proofRouter,
  attention: attentionRouter,
  ciTokens: ciTokensRouter,
  workspace: workspaceRouter,
  terminal: terminalRouter,
});

export type AppRouter = typeof appRouter;
