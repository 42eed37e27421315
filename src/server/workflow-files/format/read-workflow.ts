import { missingKandevTools } from '@/domain/kandev-tools';
import { limits } from '@/domain/limits';
import { phrase, tablePhrase } from '@/domain/phrase';
import type { Step, WorkflowDraft } from '@/domain/workflow';
import { faultsOf, faultText } from '@/domain/workflow-faults';
import { Fields, nameIn, unlessEmpty } from './fields';
import { quoted } from './file-position';
import type { Located } from './located';
import { type FindStep, readEvents } from './read-events';
import { type KnownAgents, readProfile } from './read-profile';

export const COMPLETION_FLAG = 'complete_task_on_enter';

/** Version 1 had no flag: a last step with one of these names completed its task. */
export const impliesCompletion = (name: string) =>
  ['done', 'complete', 'completed', 'approved'].includes(name.trim().toLowerCase());

export interface ReadWorkflow {
  draft: WorkflowDraft;
  warnings: string[];
}

interface Context {
  version: number;
  agents: KnownAgents;
}

interface ListedStep {
  fields: Fields;
  id: string;
  position: number;
}

/** `number` stands in for a missing name. */
export function readWorkflow(node: Located, number: number, context: Context): ReadWorkflow {
  const warnings: string[] = [];
  const fields = new Fields(node, { workflow: nameIn(node) || number, warnings }, phrase`A workflow`);
  const head = {
    name: fields.text('name', limits.nameCharacters).trim(),
    description: fields.text('description', limits.promptCharacters),
    prompt: readPrompt(fields),
    profile: readProfile(fields, context.agents),
  };
  const listed = listSteps(fields);
  const draft = { ...head, kept: fields.rest(), steps: readSteps(listed, context) };

  const [fault] = faultsOf(draft);
  if (fault)
    throw (listed.find(({ id }) => id === fault.stepId)?.fields ?? fields).refusal(tablePhrase(faultText[fault.code]));
  return { draft, warnings };
}

function listSteps(workflow: Fields): ListedStep[] {
  const taken = new Map<number, string>();
  return workflow.list('steps', limits.stepsPerWorkflow).map((node, index) => {
    const fields = new Fields(node, { ...workflow.scope, step: nameIn(node) || index + 1 }, phrase`A step`);
    const position = fields.integer('position') ?? 0;
    const other = taken.get(position);
    if (other !== undefined) {
      throw fields.refusal(
        phrase`The step ${quoted(other)} has position ${position} too. Give each its own.`,
        'position',
      );
    }
    taken.set(position, nameIn(node));
    return { fields, position, id: `position${position}` };
  });
}

function readSteps(listed: ListedStep[], { version, agents }: Context): Step[] {
  const ordered = listed.toSorted((a, b) => a.position - b.position);
  // If several steps are flagged, the last in the file wins, whatever its position.
  const start = listed.filter(({ fields }) => fields.flag('is_start_step')).at(-1);
  const findStep: FindStep = (fields, key) => {
    const position = fields.integer(key);
    if (position === undefined) return null;
    const step = listed.find((candidate) => candidate.position === position);
    if (!step) throw fields.refusal(phrase`${key} is ${position}, but no step has that position.`, key);
    return step.id;
  };

  return ordered.map((entry) => {
    const { fields, id } = entry;
    const name = fields.text('name', limits.nameCharacters).trim();
    const implied = version === 1 ? entry === ordered.at(-1) && impliesCompletion(name) : undefined;
    const { events, malformedTriggers } = readEvents(fields, findStep);
    return {
      id,
      name,
      color: fields.text('color', limits.nameCharacters),
      prompt: readPrompt(fields),
      profile: readProfile(fields, agents),
      isStart: entry === start,
      allowManualMove: fields.flag('allow_manual_move'),
      showInCommandPanel: fields.flag('show_in_command_panel'),
      autoArchiveAfterHours: fields.count('auto_archive_after_hours'),
      requiresSignal: fields.flag('auto_advance_requires_signal'),
      stopCompletesTurn: fields.flag('cancel_triggers_turn_complete'),
      wipLimit: fields.count('wip_limit'),
      pullFromStepId: findStep(fields, 'pull_from_step_position'),
      completeTaskOnEnter: readCompletion(fields, implied),
      events,
      kept: { ...fields.rest(), ...unlessEmpty('events', malformedTriggers) },
    };
  });
}

function readPrompt(fields: Fields) {
  const prompt = fields.text('prompt', limits.promptCharacters);
  for (const name of missingKandevTools(prompt)) {
    fields.warn(`The prompt names the tool ${quoted(name)}, which agents do not have here. Reword it.`, 'prompt');
  }
  return prompt;
}

/** Stricter than the other flags: a guess here would complete tasks, or fail to. */
function readCompletion(fields: Fields, implied: boolean | undefined) {
  const written = fields.raw(COMPLETION_FLAG);
  const flag = written ? written.value : implied;
  if (typeof flag === 'boolean') return flag;
  if (!written)
    throw fields.refusal(
      phrase`${COMPLETION_FLAG} is missing. From version 2 on, every step says true or false.`,
      COMPLETION_FLAG,
    );
  const sentence =
    typeof flag === 'string'
      ? phrase`${COMPLETION_FLAG} must be true or false, without quotes.`
      : phrase`${COMPLETION_FLAG} must be true or false.`;
  throw fields.refusal(sentence, COMPLETION_FLAG);
}
