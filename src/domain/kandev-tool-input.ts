import { z } from 'zod';
import { identifier, requiredText, text } from './fields';
import { limits } from './limits';

// The arguments have Kandev's names, which the prompts of its workflows use. The objects are strict, so that an
// option that only Kandev has is refused and not silently ignored.

const name = requiredText(limits.nameCharacters);
const handoff = text(limits.noteCharacters).optional();

export const kandevTaskReference = z.strictObject({
  task_id: identifier.optional().describe('By default your own task. You can change only that and its subtasks.'),
});

export const kandevMoveInput = kandevTaskReference.extend({
  workflow_id: name.optional().describe('The task’s own workflow, by id or name. You can leave it out.'),
  workflow_step_id: name.describe('The step to move to, by id or name.'),
  position: z.number().optional().describe('Has no effect: a step lists its tasks in the order of their arrival.'),
  prompt: handoff.describe('A note for the agent of that step. It follows the step’s own prompt.'),
  entry_options: z
    .strictObject({ instructions: handoff.describe('The same as prompt.') })
    .optional()
    .describe('Another way to give the note.'),
});
export type KandevMoveInput = z.infer<typeof kandevMoveInput>;

export const kandevStepsInput = z.strictObject({
  workflow_id: name.optional().describe('A workflow’s id or name; by default that of your task.'),
});

export const kandevPlanInput = kandevTaskReference.extend({
  content: requiredText(limits.promptCharacters).describe('The whole plan, in Markdown.'),
  title: text(limits.titleCharacters).optional().describe('Left out, the plan keeps the title that it has.'),
});
