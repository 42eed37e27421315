import { z } from 'zod';
import { identifier, pageOffset, requiredText, text } from './fields';
import { limits } from './limits';
import { checksInput } from './proof-input';
import { toolRacePlan, toolSettings } from './race-tool-input';
import { taskStates } from './task';
import { stepInput } from './workflow-input';

const name = requiredText(limits.nameCharacters);
const prompt = requiredText(limits.promptCharacters);
const requestKey = identifier.optional().describe('Make one up. A retry with the same key does nothing twice.');

export const boardTaskReference = z.strictObject({ id: identifier.describe('The task’s id.') });

export const boardCreateInput = z.strictObject({
  title: requiredText(limits.titleCharacters).describe('A short name.'),
  prompt: prompt.describe('What the agent is asked to do.'),
  agentId: identifier.describe('An id from executor_list.'),
  settings: toolSettings,
  race: toolRacePlan
    .optional()
    .describe(
      'Give the task to other agents too, each in its own workspace, and compare their work. Each costs what the task alone would. It needs a repository, and checks to judge by.',
    ),
  repositories: z
    .array(text(4096))
    .max(limits.repositoriesPerTask)
    .default([])
    .describe('Absolute paths of the git repositories to work in.'),
  checks: checksInput.describe('What must pass for the task to be verified. A command can be just its argv.'),
  workflow: name.optional().describe('A name from workflow_list; by default the first.'),
  parentId: identifier.optional().describe('The task that this is a subtask of.'),
  after: z.array(identifier).default([]).describe('Tasks that must be completed before this one starts.'),
  requestKey,
});

export const boardListInput = z.strictObject({
  search: text(200).optional().describe('Words in the title or description.'),
  state: z.enum(taskStates).optional().describe('Only tasks in this state.'),
  after: pageOffset.describe('How many to skip: the `next` of the page before.'),
  limit: z.int().min(1).max(100).default(20).describe('The size of the page.'),
});

export const boardMoveInput = boardTaskReference.extend({
  step: name.describe('The name of a step of its workflow.'),
  requestKey,
});

export const boardMessageInput = boardTaskReference.extend({ text: prompt.describe('The message.'), requestKey });

export const boardPickInput = boardTaskReference.extend({
  entrantId: identifier.describe('An entrant’s id from board_race_get.'),
  replaces: identifier.optional().describe('To take it instead of an entrant that was kept before: that one’s id.'),
  requestKey,
});

export const stepUpdateInput = z.strictObject({
  workflow: name.describe('The workflow’s name or id.'),
  step: name.describe('The step’s name or id.'),
  changes: z
    .strictObject(stepInput.omit({ id: true, kept: true }).shape)
    .describe('Fields as workflow_list shows them. One that is left out keeps its value.'),
});
export type StepUpdateInput = z.infer<typeof stepUpdateInput>;
