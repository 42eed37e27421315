import type { CheckSpec } from '@/domain/check';
import { findCycle, type Schedule, type WarningPolicy } from '@/domain/run';
import { unitSeconds } from '../use-schedule-words';

/** Numbers are kept as typed, and times as a `datetime-local` control gives them. */
export interface NodeDraft {
  /** What other nodes point at, so that renaming one breaks nothing. */
  key: string;
  id: string;
  prompt: string;
  /** Empty until one is chosen: the usual agent. */
  executorId: string;
  dependsOn: string[];
  minutes: string;
  checks: CheckSpec[];
}

export interface ScheduleDraft {
  name: string;
  prompt: string;
  /** Null until one is chosen: the first known repository. */
  workspace: string | null;
  inPlace: boolean;
  nodes: NodeDraft[];
  type: Schedule['type'];
  at: string;
  every: string;
  unit: keyof typeof unitSeconds;
  expression: string;
  /** Null until one is chosen: the browser's. */
  timezone: string | null;
  expiresAt: string;
  /** Empty for the built-in rules. */
  coordinator: string;
  onWarning: WarningPolicy;
  checks: CheckSpec[];
  runMinutes: string;
  maxNodeTurns: string;
  maxSteps: string;
  waitHours: string;
  /** When a schedule is edited: the revision that the draft began from. */
  revision: number;
}

export const newNode = (key: string, fields?: Partial<NodeDraft>): NodeDraft => ({
  key,
  id: key,
  prompt: '',
  executorId: '',
  dependsOn: [],
  minutes: '10',
  checks: [],
  ...fields,
});

export const emptyDraft: ScheduleDraft = {
  name: '',
  prompt: '',
  workspace: null,
  inPlace: false,
  nodes: [newNode('node-1')],
  type: 'now',
  at: '',
  every: '1',
  unit: 'hours',
  expression: '0 2 * * *',
  timezone: null,
  expiresAt: '',
  coordinator: '',
  checks: [],
  runMinutes: '30',
  maxNodeTurns: '3',
  maxSteps: '40',
  waitHours: '24',
  onWarning: 'ask',
  revision: 0,
};

export function withNodeAdded(nodes: NodeDraft[]) {
  let number = nodes.length + 1;
  while (nodes.some(({ key, id }) => [key, id].includes(`node-${number}`))) number++;
  return [...nodes, newNode(`node-${number}`, { executorId: nodes.at(-1)?.executorId ?? '' })];
}

export const withoutNode = (nodes: NodeDraft[], key: string) =>
  nodes
    .filter((node) => node.key !== key)
    .map((node) => ({ ...node, dependsOn: node.dependsOn.filter((parent) => parent !== key) }));

export const graphOf = (nodes: NodeDraft[]) => nodes.map(({ key, dependsOn }) => ({ id: key, dependsOn }));

export const wouldCycle = (nodes: NodeDraft[], child: string, parent: string) =>
  findCycle(graphOf(nodes).map((node) => (node.id === child ? { id: child, dependsOn: [parent] } : node))) !== null;

/** A draft with the choices that were left open filled in. */
export type FilledDraft = ScheduleDraft & { workspace: string; timezone: string };

const instant = (local: string) => new Date(local).toISOString();

const toSeconds = (typed: string, unit: keyof typeof unitSeconds) => Math.round(Number(typed) * unitSeconds[unit]);

function scheduleOf({ type, at, every, unit, expression, timezone }: FilledDraft): Schedule {
  if (type === 'now') return { type };
  if (type === 'once') return { type, at: instant(at) };
  if (type === 'cron') return { type, expression, timezone };
  return { type, startAt: instant(at), seconds: toSeconds(every, unit) };
}

export function inputOf(draft: FilledDraft) {
  const { name, prompt, inPlace, checks, nodes, type, expiresAt } = draft;
  return {
    name,
    prompt,
    inPlace,
    checks,
    workspace: draft.workspace.trim(),
    nodes: nodes.map(({ key: _, minutes, dependsOn, ...node }) => ({
      ...node,
      dependsOn: nodes.filter(({ key }) => dependsOn.includes(key)).map(({ id }) => id),
      maxRunSeconds: toSeconds(minutes, 'minutes'),
    })),
    schedule: scheduleOf(draft),
    expiresAt: type !== 'now' && expiresAt ? instant(expiresAt) : undefined,
    coordinator: draft.coordinator || undefined,
    onWarning: draft.onWarning,
    maxRunSeconds: toSeconds(draft.runMinutes, 'minutes'),
    maxNodeTurns: Number(draft.maxNodeTurns),
    maxSteps: Number(draft.maxSteps),
    inputWaitSeconds: toSeconds(draft.waitHours, 'hours'),
  };
}
