import { Document, visit } from 'yaml';
import { isMove } from '@/domain/step-rules';
import {
  type Action,
  type Json,
  type Kept,
  type RequestedProfile,
  type Step,
  type Steps,
  stepIndex,
  triggers,
  type WorkflowDraft,
} from '@/domain/workflow';
import { WORKFLOW_FILE_TYPE } from '@/domain/workflow-file';
import { unlessEmpty } from './fields';
import { isMapping } from './located';
import { isTrigger } from './read-events';

type Mapping = Record<string, Json>;

/** Joins the known keys and those kept from an import. Known keys come first and win; an undefined one is left out. */
function withKept(known: Record<string, Json | undefined>, kept: Kept = {}): Mapping {
  const stated = Object.entries(known).filter((entry): entry is [string, Json] => entry[1] !== undefined);
  return Object.fromEntries([...stated, ...Object.entries(kept), ...stated]);
}

const portableProfile = (profile: RequestedProfile | null) =>
  profile
    ? withKept(
        { agent_name: profile.agentName, model: profile.model || undefined, mode: profile.mode || undefined },
        profile.kept,
      )
    : undefined;

function portableAction(workflow: Steps, action: Action) {
  const config = withKept(
    {
      step_position: action.type === 'move_to_step' ? stepIndex(workflow, action.stepId) : undefined,
      mode: action.type === 'set_session_mode' ? action.mode : undefined,
      requires_approval: (isMove(action) && action.requiresApproval) || undefined,
      only_if_all_completed: (isMove(action) && action.onlyIfAllCompleted) || undefined,
    },
    action.keptConfig,
  );
  const type = action.type === 'unknown' ? action.name : action.type;
  return withKept({ type, ...unlessEmpty('config', config) }, action.kept);
}

function portableEvents(workflow: Steps, { events, kept }: Step) {
  // In a fixed order, because jsonb does not keep the order of keys.
  const names = [
    ...triggers.filter((trigger) => events[trigger]?.length),
    ...Object.keys(events).filter((name) => !isTrigger(name)),
  ];
  const lists = names.map((name) => [name, events[name]?.map((action) => portableAction(workflow, action))]);
  return withKept(Object.fromEntries(lists), isMapping(kept.events) ? kept.events : {});
}

const portableStep = (workflow: Steps, step: Step, position: number) =>
  withKept(
    {
      name: step.name,
      position,
      color: step.color || undefined,
      prompt: step.prompt || undefined,
      agent_profile: portableProfile(step.profile),
      is_start_step: step.isStart,
      allow_manual_move: step.allowManualMove,
      show_in_command_panel: step.showInCommandPanel,
      auto_archive_after_hours: step.autoArchiveAfterHours || undefined,
      auto_advance_requires_signal: step.requiresSignal || undefined,
      cancel_triggers_turn_complete: step.stopCompletesTurn || undefined,
      wip_limit: step.wipLimit || undefined,
      pull_from_step_position: step.pullFromStepId === null ? undefined : stepIndex(workflow, step.pullFromStepId),
      complete_task_on_enter: step.completeTaskOnEnter,
      ...unlessEmpty('events', portableEvents(workflow, step)),
    },
    step.kept,
  );

/** Without ids, and with one spelling for each value: two workflows are the same if these are equal. */
export const portableWorkflow = (workflow: WorkflowDraft) =>
  withKept(
    {
      name: workflow.name,
      description: workflow.description || undefined,
      prompt: workflow.prompt || undefined,
      agent_profile: portableProfile(workflow.profile),
      steps: workflow.steps.map((step, position) => portableStep(workflow, step, position)),
    },
    workflow.kept,
  );

export function writeWorkflowFile(workflow: WorkflowDraft) {
  const document = { version: 2, type: WORKFLOW_FILE_TYPE, workflows: [portableWorkflow(workflow)] };
  // `compat` quotes what an older reader would take for a boolean or a date.
  const tree = new Document(document, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  visit(tree, {
    Scalar(_key, node) {
      // Left to the library, these would read back as a merge, or without their leading spaces.
      if (typeof node.value === 'string' && /^(<<$|\s)/.test(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  // The library puts these controls in double quotes, but leaves them unescaped, and the CLI would strip them.
  const yaml = tree
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(/[\x7f-\x9f]/g, (control) => `\\x${control.charCodeAt(0).toString(16)}`);
  return { document, yaml };
}
