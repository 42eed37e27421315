// Reads what git prints, in English, while it talks to a remote.
import type { CloneProgress, RemoteProblem } from '@/domain/repository-remote';

const DETAIL_CHARACTERS = 500;

/** The first that matches is the cause. */
const CAUSES: [RemoteProblem['cause'], RegExp][] = [
  ['disk_full', /No space left on device|Disk quota exceeded/],
  ['host_key', /Host key verification failed/],
  ['certificate', /SSL certificate problem|certificate verification failed|certificate subject name/],
  [
    'sign_in',
    /terminal prompts disabled|Authentication failed|Permission denied \(|Too many authentication failures|returned error: 40[13]/,
  ],
  [
    'not_found',
    /repository .*not found|does not appear to be a git repository|is this a git repository|could not be found|Cannot find repository|couldn't find remote ref/i,
  ],
  [
    'unreachable',
    /Could not resolve|Failed to connect|Couldn't connect|unable to (connect|look up)|Connection (refused|reset|closed|timed out)|Operation timed out|Network is unreachable|No route to host|Empty reply|returned error: (5\d\d|429)|early EOF|hung up unexpectedly/i,
  ],
];

const STAGES: Record<string, CloneProgress['stage']> = {
  'Receiving objects': 'receiving',
  'Resolving deltas': 'resolving',
  'Updating files': 'checking_out',
};

const ROUTINE = /^(Cloning into |(remote: )?([A-Z][a-z]+ [a-z]+: +\d|Total \d))/;

/** `output` must hold no secret. */
export function problemIn(output: string, { usedToken }: { usedToken: boolean }): RemoteProblem {
  const said = output
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line && !ROUTINE.test(line))
    .join('\n');
  const cause = CAUSES.find(([, pattern]) => pattern.test(said))?.[0] ?? 'other';
  return { cause: cause === 'sign_in' && usedToken ? 'token' : cause, detail: said.slice(-DETAIL_CHARACTERS) };
}

/** The last progress that a piece of output reports. */
export function progressIn(output: string): CloneProgress | null {
  const reports = [...output.matchAll(/(Receiving objects|Resolving deltas|Updating files): +(\d+)%/g)];
  const [, label = '', percent] = reports.at(-1) ?? [];
  const stage = STAGES[label];
  return stage ? { stage, percent: Number(percent) } : null;
}
