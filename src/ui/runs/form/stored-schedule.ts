import type { Schedule, ScheduledTask } from '@/domain/run';
import { unitSeconds } from '../use-schedule-words';
import { emptyDraft, type FilledDraft, inputOf, newNode, type ScheduleDraft } from './schedule-draft';

// Converts between the form's draft and a stored schedule. A schedule made over MCP can have more precise values than
// the form's controls can show.

const inUnit = (seconds: number, unit: keyof typeof unitSeconds) =>
  String(Number((seconds / unitSeconds[unit]).toFixed(4)));

/** As a `datetime-local` control takes it. */
function localTime(iso: string) {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function timeFieldsOf(schedule: Schedule): Partial<ScheduleDraft> {
  if (schedule.type === 'once') return { type: 'once', at: localTime(schedule.at) };
  if (schedule.type !== 'interval') return schedule;
  const { startAt, seconds } = schedule;
  const unit = (['days', 'hours'] as const).find((name) => seconds % unitSeconds[name] === 0) ?? 'minutes';
  return { type: 'interval', at: localTime(startAt), every: inUnit(seconds, unit), unit };
}

export function draftOf(stored: ScheduledTask): ScheduleDraft {
  return {
    ...emptyDraft,
    ...timeFieldsOf(stored.schedule),
    name: stored.name,
    prompt: stored.prompt,
    workspace: stored.workspace,
    inPlace: stored.inPlace,
    nodes: stored.nodes.map(({ maxRunSeconds, ...node }) =>
      newNode(node.id, { ...node, minutes: inUnit(maxRunSeconds, 'minutes') }),
    ),
    expiresAt: stored.expiresAt ? localTime(stored.expiresAt) : '',
    coordinator: stored.coordinator ?? '',
    onWarning: stored.onWarning ?? 'accept',
    checks: stored.checks,
    runMinutes: inUnit(stored.maxRunSeconds, 'minutes'),
    maxNodeTurns: String(stored.maxNodeTurns),
    maxSteps: String(stored.maxSteps),
    waitHours: inUnit(stored.inputWaitSeconds, 'hours'),
    revision: stored.revision,
  };
}

/** A new schedule cannot start in the past, so the copy of an interval starts at the original's next slot. */
export function copyOf(stored: ScheduledTask, name: string): ScheduleDraft {
  const { schedule, nextRunAt } = stored;
  const draft = { ...draftOf(stored), name };
  return schedule.type === 'interval' && nextRunAt ? { ...draft, at: localTime(nextRunAt) } : draft;
}

/** A time that was not touched goes back exactly as it is stored, so that its slots do not move. */
export function editOf(draft: FilledDraft, stored: ScheduledTask) {
  const { workspace: _workspace, inPlace: _inPlace, checks: _checks, ...input } = inputOf(draft);
  const opened = draftOf(stored);
  const keepsTime = Object.entries(timeFieldsOf(stored.schedule)).every(
    ([field, value]) => draft[field as keyof ScheduleDraft] === value,
  );
  const keepsExpiry = draft.type === opened.type && draft.expiresAt === opened.expiresAt;
  return {
    ...input,
    id: stored.id,
    expectedRevision: draft.revision,
    schedule: keepsTime ? stored.schedule : input.schedule,
    expiresAt: keepsExpiry ? (stored.expiresAt ?? undefined) : input.expiresAt,
  };
}
