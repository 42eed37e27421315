import { limits } from '@/domain/limits';
import { phrase, tablePhrase } from '@/domain/phrase';
import { takesEffect } from '@/domain/step-rules';
import { type Action, type Json, type Kept, type Step, type Trigger, triggers } from '@/domain/workflow';
import { faultText } from '@/domain/workflow-faults';
import { Fields, type Scope, silenced, unlessEmpty } from './fields';
import { quoted } from './file-position';
import { isMapping, type Located } from './located';
import { SETTING_CHARACTERS } from './read-profile';

/** The id of the step at the position that a key names, or null if the key is omitted. */
export type FindStep = (fields: Fields, key: string) => string | null;

export const isTrigger = (name: string): name is Trigger => triggers.some((trigger) => trigger === name);

const isActionList = (value: Json) =>
  Array.isArray(value) && value.every((item) => isMapping(item) && typeof item.type === 'string');

/** `malformedTriggers` holds the unknown triggers that are not lists of actions. */
export function readEvents(step: Fields, findStep: FindStep): { events: Step['events']; malformedTriggers: Kept } {
  const fields = step.mapping('events');
  const events = new Map<string, Action[]>();
  const malformedTriggers = new Map<string, Json>();
  for (const name of fields.keys) {
    const nodes = () => fields.list(name, limits.actionsPerTrigger);
    if (isTrigger(name)) {
      const actions = nodes().map((node) => readAction(node, name, step.scope, findStep));
      if (actions.length > 0) events.set(name, actions);
      continue;
    }
    fields.warn(`The trigger ${quoted(name)} never fires here. It is kept for export.`, name);
    const value = fields.raw(name)?.value ?? null;
    if (isActionList(value) && name.trim() && name.length <= limits.nameCharacters) {
      events.set(
        name,
        nodes().map((node) => readAction(node, null, silenced(step.scope), findStep)),
      );
    } else malformedTriggers.set(name, value);
  }
  return { events: Object.fromEntries(events), malformedTriggers: Object.fromEntries(malformedTriggers) };
}

function readAction(node: Located, trigger: Trigger | null, scope: Scope, findStep: FindStep): Action {
  const actionScope = silenced(scope);
  const fields = new Fields(node, actionScope, phrase`An action`);
  const config = fields.mapping('config');
  const core = readCore(fields, config, findStep);
  const consequence = core.type.startsWith('move_')
    ? 'It is kept for export, and as it may be a guard, the move waits for a person.'
    : undefined;
  const action = {
    ...core,
    ...unlessEmpty('kept', fields.rest(consequence)),
    ...unlessEmpty('keptConfig', config.rest(consequence)),
  };

  const { warnings } = actionScope;
  if (action.type === 'unknown') {
    // One warning covers the action and all that it holds.
    warnings.length = 0;
    fields.warn(`The action ${quoted(action.name)} does nothing here. It is kept for export.`);
  } else if (trigger && !takesEffect(trigger, action)) {
    fields.warn(`The action ${quoted(core.type)} does nothing under ${trigger}. It is kept for export.`);
  }
  for (const warning of warnings) scope.warnings.push(warning);
  return action;
}

function readCore(fields: Fields, config: Fields, findStep: FindStep): Action {
  const type = fields.text('type', limits.nameCharacters).trim();
  const isSet = (key: string) => [fields, config].map((source) => source.flag(key)).includes(true);
  const guards = () => ({
    ...(isSet('requires_approval') && { requiresApproval: true }),
    ...(isSet('only_if_all_completed') && { onlyIfAllCompleted: true }),
  });
  switch (type) {
    case '':
      throw fields.refusal(phrase`An action needs a type.`);
    case 'move_to_next':
    case 'move_to_previous':
      return { type, ...guards() };
    case 'move_to_step': {
      const stepId = findStep(config, 'step_position');
      if (stepId === null) throw fields.refusal(phrase`move_to_step needs a step_position in its config.`);
      return { type, stepId, ...guards() };
    }
    case 'set_session_mode': {
      const mode = config.text('mode', SETTING_CHARACTERS);
      if (!mode.trim()) throw fields.refusal(tablePhrase(faultText.no_mode));
      return { type, mode };
    }
    case 'auto_start_agent':
    case 'enable_plan_mode':
    case 'disable_plan_mode':
    case 'reset_agent_context':
      return { type };
    default:
      return { type: 'unknown', name: type };
  }
}
