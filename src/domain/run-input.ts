import { z } from 'zod';
import { identifier, pageOffset, requiredText, text } from './fields';
import { because, issueOf } from './input-problems';
import { limits } from './limits';
import { type Phrase, phrase } from './phrase';
import { checksInput } from './proof-input';
import { findCycle, type NodeDefinition, runStatuses, warningPolicies } from './run';

const note = requiredText(limits.noteCharacters);
const prompt = requiredText(limits.promptCharacters);
const upTo = (most: number, usual: number) => z.int().min(1).max(most).default(usual);

const time = z.iso
  .datetime({
    offset: true,
    error: because(phrase`must be an ISO 8601 time with a zone, such as 2030-01-31T09:00:00Z`),
  })
  .transform((value) => new Date(value).toISOString());

const node = z.strictObject({
  id: identifier.describe('Unique within the task.'),
  prompt: prompt.describe('All that this node’s agent is told, besides the files that its direct parents delivered.'),
  executorId: identifier.describe('An id from executor_list.'),
  dependsOn: z.array(identifier).max(limits.nodes).default([]).describe('The nodes that must succeed first.'),
  maxRunSeconds: upTo(3600, 600).describe('The limit for this node’s whole session.'),
  checks: checksInput
    .refine(
      (checks) => checks.every(({ kind }) => kind !== 'external'),
      because(phrase`a node cannot wait for CI; give that check to the task`),
    )
    .describe('Must pass before its delivery is accepted. A command can be just its argv, such as ["npm","test"].'),
});

function refuseBadGraph(nodes: NodeDefinition[], context: z.RefinementCtx) {
  const ids = nodes.map(({ id }) => id);
  const refuse = (problem: Phrase, ...path: (string | number)[]) => context.addIssue({ ...issueOf(problem), path });
  for (const [index, { id, dependsOn }] of nodes.entries()) {
    if (ids.indexOf(id) < index) refuse(phrase`the id "${id}" is used twice`, index, 'id');
    for (const [position, parent] of dependsOn.entries()) {
      if (!ids.includes(parent)) refuse(phrase`"${id}" depends on "${parent}", which is no node`, index, 'dependsOn');
      if (dependsOn.indexOf(parent) < position)
        refuse(phrase`"${id}" depends on "${parent}" twice`, index, 'dependsOn');
    }
  }
  const cycle = findCycle(nodes);
  if (cycle) refuse(phrase`dependsOn forms a cycle: ${cycle.join(' → ')}`);
}

const type = <Name extends string>(name: Name, meaning: string) => z.literal(name).describe(meaning);

const schedule = z.discriminatedUnion('type', [
  z.strictObject({ type: type('now', 'One run, at once.') }),
  z.strictObject({ type: type('once', 'One run, later.'), at: time.describe('In the future, with a zone.') }),
  z.strictObject({
    type: type('interval', 'Runs at a fixed spacing.'),
    startAt: time.describe('The first run: in the future, with a zone.'),
    seconds: z.int().min(60).max(31_536_000).describe('The time from one slot to the next.'),
  }),
  z.strictObject({
    type: type('cron', 'Runs by the calendar.'),
    expression: requiredText(200).describe('Five fields, such as "0 2 * * *" for every night at two.'),
    timezone: requiredText(100).describe('An IANA name, such as Europe/Berlin.'),
  }),
]);

const key = identifier.describe('Make one up. A retry with the same key does nothing twice.');

export const createScheduleInput = z.strictObject({
  requestKey: key,
  name: requiredText(limits.nameCharacters).describe('The task’s title.'),
  prompt: prompt.describe('The goal of the whole task. The coordinator gets it; the nodes do not.'),
  workspace: text(4096)
    .optional()
    .describe('An existing absolute directory. Over stdio, by default the one that the client runs in.'),
  nodes: z
    .array(node)
    .min(1)
    .max(limits.nodes)
    .superRefine(refuseBadGraph)
    .describe('The DAG. Independent nodes run together.'),
  schedule: schedule.describe('When it runs.'),
  expiresAt: time.optional().describe('No run or node starts after this. It must follow the first slot.'),
  coordinator: identifier.optional().describe('An executor that reviews deliveries. By default, built-in rules.'),
  checks: checksInput.describe('Run on the result of a run that succeeded. Only these can verify it.'),
  inPlace: z
    .boolean()
    .default(false)
    .describe('Work in the directory itself, although it is a git repository. By default each run gets a worktree.'),
  maxRunSeconds: upTo(86_400, 1800).describe('The limit for one run, not counting waits for a person.'),
  maxSteps: upTo(200, 40).describe('The most tool calls that a coordinating agent can make in one run.'),
  maxNodeTurns: upTo(10, 3).describe('The most turns that one node gets.'),
  inputWaitSeconds: upTo(604_800, 86_400).describe('How long a question waits for its answer.'),
  onWarning: z
    .enum(warningPolicies)
    .optional()
    .describe(
      'What the built-in rules do when a node was refused a permission, or only replies with a question: accept it with a warning (the default), ask a person, or fail the run.',
    ),
});
export type CreateScheduleInput = z.infer<typeof createScheduleInput>;

export const pageInput = z.strictObject({
  after: pageOffset.describe('How many to skip: the `next` of the page before.'),
  limit: upTo(100, 20).describe('The size of the page.'),
  newestFirst: z.boolean().default(false).describe('By default the oldest come first.'),
});
export type PageInput = z.infer<typeof pageInput>;

export const listRunsInput = pageInput.extend({
  taskId: identifier.optional().describe('Only this task’s runs.'),
  status: z.enum(runStatuses).optional().describe('Only runs with this status.'),
});
export type ListRunsInput = z.infer<typeof listRunsInput>;

export const scheduleReference = z.strictObject({ id: identifier.describe('The task’s id.') });
export const runReference = z.strictObject({ id: identifier.describe('The run’s id.') });

export const updateScheduleInput = scheduleReference.extend({
  action: z.enum(['pause', 'resume', 'cancel']).describe('It affects future slots only. Cancel is final.'),
});
export type UpdateScheduleInput = z.infer<typeof updateScheduleInput>;

export const editScheduleInput = createScheduleInput.omit({ workspace: true, inPlace: true, checks: true }).extend({
  ...scheduleReference.shape,
  expectedRevision: z.int32().min(0).describe('The `revision` that you read. If it has moved on, the edit is refused.'),
});
export type EditScheduleInput = z.infer<typeof editScheduleInput>;

export const retryRunInput = runReference.extend({
  from: z
    .enum(['failed', 'start'])
    .default('failed')
    .describe('failed: keep the accepted deliveries and the files, and run the other nodes. start: run every node.'),
});
export type RetryRunInput = z.infer<typeof retryRunInput>;

export const answerRunInput = z.strictObject({
  runId: identifier.describe('The run that waits for input.'),
  questionId: identifier.describe('The id of its latest question.'),
  requestKey: key,
  answer: note.describe('The person’s answer. It is a fact for whoever asked, and permits nothing.'),
});
export type AnswerRunInput = z.infer<typeof answerRunInput>;

export const reconcileInput = runReference.extend({
  note: note.describe('What the person found when they looked at the interrupted work.'),
});
export type ReconcileInput = z.infer<typeof reconcileInput>;

const onNode = z.strictObject({ nodeId: identifier.describe('The node’s id.') });
const turn = z.int().min(1);

export const converseInput = onNode.extend({
  message: prompt
    .optional()
    .describe('None on the first turn, which sends the node’s own prompt. Needed on every later one.'),
});
export type ConverseInput = z.infer<typeof converseInput>;

export const readTurnInput = onNode.extend({ turn: turn.optional().describe('By default the latest.') });

export const acceptInput = onNode.extend({
  turn: turn.describe('The node’s latest turn.'),
  result: text(limits.nodeOutputBytes)
    .refine((result) => result.trim() !== '', because(phrase`must not be empty`))
    .describe('The delivery: an exact excerpt of that turn’s output.'),
  reason: note.describe('Why it meets the node’s prompt.'),
});
export type AcceptInput = z.infer<typeof acceptInput>;

export const requestInputInput = z.strictObject({
  question: note.describe('One question, with the context that it takes to answer it.'),
});
export const finishInput = z.strictObject({
  summary: note.describe('What the run came to, for whoever reads it later.'),
});
export const stopInput = z.strictObject({ reason: note.describe('Why the run cannot succeed.') });
