/** A file that only the clean checkout gets. No entry point ever returns its `content`. */
export interface HiddenFile {
  path: string;
  /** In base64. Left out when a check is edited, it stays what it was. */
  content?: string;
}

/**
 * `junit` names the reports that the command writes, by a path or a glob. `pattern` is a regular expression; without
 * one, the file need only exist. `contains` is text that the reply must hold, besides a 2xx status.
 */
export type CheckSpec = { name: string; timeoutSeconds: number } & (
  | { kind: 'command'; argv: string[]; junit: string | null; hidden?: HiddenFile[] }
  | { kind: 'file'; path: string; pattern: string | null }
  | { kind: 'http'; url: string; contains: string | null }
  /** Only a result that CI posts under this name can pass it. */
  | { kind: 'external' }
);

/**
 * Results refer to a check's id. An edit gives the check a new id, so older results never count for the edited check.
 */
export type Check = CheckSpec & {
  id: string;
  /** Set for a check that every task of that repository has; null for a task's own. */
  repositoryId: string | null;
};

/** `error`: it could not run to its end, which is never a pass. */
export type CheckResult = 'passed' | 'failed' | 'error';

export interface TestReport {
  total: number;
  failed: number;
  skipped: number;
  /** The first few. */
  failures: { name: string; message: string }[];
  /** The first few files that could not be loaded. */
  unloaded?: { file: string; message: string }[];
}

/** Why a run says nothing about the code. */
export type ErrorCause =
  'set_up' | 'missing_program' | 'no_tests' | 'unloaded' | 'report' | 'timeout' | 'cut_short' | 'other';

/** A `clean` checkout holds only the task's tree, the copied files and what the set-up makes. */
export const checkPlaces = ['clean', 'workspace'] as const;
export type CheckPlace = (typeof checkPlaces)[number];

export interface CheckRun {
  status: CheckResult;
  /** How it ended, in a sentence. */
  detail: string;
  durationMs?: number;
  tests?: TestReport;
  /** Set with the status `error`. */
  cause?: ErrorCause;
  /** The check has hidden tests, so this holds only counts, and its output is kept from agents. */
  hasHiddenOutput?: true;
}

export const hasHiddenTests = (check: CheckSpec) => check.kind === 'command' && (check.hidden?.length ?? 0) > 0;

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** What the check runs or looks at. */
export function subjectOf(check: CheckSpec) {
  switch (check.kind) {
    case 'command':
      return check.argv.map(quoted).join(' ');
    case 'file':
      return check.pattern ? `${check.path} ~ /${check.pattern}/` : check.path;
    case 'http':
      return check.url;
    case 'external':
      return check.name;
  }
}

const OTHER_WORK =
  /\b(lint|typecheck|type-check|tsc|eslint|biome|prettier|ruff|flake8|mypy|pyright|rubocop|clippy|vet|fmt|format|build)\b/;

/** Any command may run tests, unless it is plainly a linter, a type checker or a build. */
export function runsTests(check: CheckSpec) {
  if (check.kind !== 'command') return false;
  const line = check.argv.map((word, index) => (index === 0 ? word.split('/').at(-1) : word)).join(' ');
  return hasHiddenTests(check) || check.junit !== null || /test|spec|jest|mocha/.test(line) || !OTHER_WORK.test(line);
}
