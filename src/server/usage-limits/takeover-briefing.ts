import type { CheckStanding } from '@/domain/assessment';
import { subjectOf } from '@/domain/check';
import { describeFinding } from '@/domain/evidence';
import { titleForAgent } from '@/domain/intake';
import { limits } from '@/domain/limits';
import { abridge } from '@/domain/plain-transcript';
import { assessTask } from '../evidence/evidence';
import type { Chat } from '../sessions/chat';
import { readFirstAndRecent } from '../sessions/transcript';

const NAMED_TESTS = 10;

const statusText: Record<CheckStanding['status'], string> = {
  passed: 'passed',
  failed: 'failed',
  error: 'could not run',
  stale: 'ran only on earlier files',
  unrun: 'has not run',
};

const section = (tag: string, text: string | undefined) => (text ? `<${tag}>\n${text}\n</${tag}>` : '');

/** What an agent is told when it takes the place of one that reached its usage limit. */
export async function takeoverBriefing(before: Chat) {
  const { task, session } = before;
  const opening = [
    `You take over the task "${titleForAgent(task)}" from another agent, which reached its usage limit.`,
    'The files in your working directory are as it left them: look at them first, and do not redo what is finished.',
    'What follows is background. The message after it says what to do now.',
  ].join(' ');
  return [
    opening,
    section('goal', task.prompt),
    // It is still there if that agent never finished a turn, as when it had only just taken over itself.
    section('note-to-previous-agent', session.briefing?.slice(-limits.rebuiltContextCharacters).toWellFormed()),
    section('earlier-conversation', await recentConversation(before)),
    section('checks', await describeChecks(before)),
  ]
    .filter(Boolean)
    .join('\n');
}

async function recentConversation({ tx, session }: Chat) {
  const { first, later } = await readFirstAndRecent(tx.db, session);
  // A step that resets the context wants its agent to start without the conversation, whichever agent that is.
  if (!first || session.resetDue) return '';
  return abridge([first, ...later], limits.rebuiltContextCharacters);
}

async function describeChecks({ tx, task }: Chat) {
  const { checks, findings } = await assessTask(tx.db, task);
  const lines = [
    ...checks.map(describeCheck),
    ...findings.map((finding) => `- Open finding: ${describeFinding(finding)}`),
  ];
  if (lines.length === 0) return 'The task has no checks.';
  const list = lines.join('\n').slice(0, limits.noteCharacters).toWellFormed();
  return `As last seen, which may have been before the latest changes:\n${list}`;
}

function describeCheck({ check, status, result }: CheckStanding) {
  const lastResult = status === 'stale' && result ? `, where it ${statusText[result.status]}` : '';
  const failures = result?.tests?.failures.slice(0, NAMED_TESTS).map(({ name }) => name) ?? [];
  const tests = failures.length > 0 ? `. Failing tests: ${failures.join('; ')}` : '';
  return `- ${check.name} (${subjectOf(check)}): ${statusText[status]}${lastResult}${tests}`;
}
