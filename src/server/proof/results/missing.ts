// What shells, package managers and make print when a command cannot even begin.

/** What a shell exits with when it cannot find, or cannot start, a program. */
const NOT_RUNNABLE = [126, 127];
/** make, and some package managers, exit with a code of their own. */
const PASSED_ON_CODE =
  /^g?make(\[\d+\])?: \*\*\* .*Error 12[67]$|^error Command failed with exit code 12[67]|ELIFECYCLE/m;

/** Any test may print these, so they count only beside one of those codes. */
const NAMED_BY_SHELL = [
  /([^\s:]+): (?:command )?not found$/m,
  /^(?:g?make(?:\[\d+\])?|\S*env|\S*sh(?:: line \d+|: \d+)?(?:: exec)?): ['‘]?([^\s:'’]+)['’]?: (?:No such file or directory|Permission denied)$/m,
];

const NAMED_BY_LAUNCHER = [
  /^\S*python[\d.]*: No module named '?([\w.]+)/m,
  /npx canceled due to missing packages.*?\["(@?[^"@]+)/,
  /^Error: Cannot find module '\S*\/node_modules\/(?:\.bin\/)?((?:@[^/']+\/)?[^/']+)[^']*'$/m,
  /^(?:error|.{0,3}ERR_PNPM\w+).{0,3} Command "(?!test")([^"]+)" not found/m,
  /^error: Failed to spawn: `([^`]+)`/m,
  /^Command not found: (\S+)/m,
  /^error: no such (?:sub)?command: `([^`]+)`/m,
];

const MISSING_SCRIPT = [
  /^(?:npm (?:error|ERR!)|.{0,3}ERR_PNPM_NO_SCRIPT).{0,3} Missing script: "?([^\s"]+)/im,
  /^(?:error Command|error: Script not found|Usage Error: Couldn't find a script named) "([^"]+)"/m,
];

const firstMatch = (patterns: RegExp[], output: string) =>
  patterns.map((pattern) => pattern.exec(output)?.[1]).find(Boolean);

/** Null if no program is missing. Its `name` is null if the output does not give one. */
export function findMissingProgram(code: number, output: string): { name: string | null } | null {
  if (code === 0) return null;
  const byShell = firstMatch(NAMED_BY_SHELL, output);
  if (NOT_RUNNABLE.includes(code)) return { name: byShell ?? null };
  const name = (PASSED_ON_CODE.test(output) && byShell) || firstMatch(NAMED_BY_LAUNCHER, output);
  return name ? { name } : null;
}

/** Says what is missing and how to add it, if the command is one that the repository has not defined. */
export function explainMissingScript(code: number, output: string) {
  if (/^(Error: )?no test specified$/im.test(output)) {
    return 'The test script in package.json is only a placeholder. Add a test, and make that script run it.';
  }
  if (code === 0) return null;
  const script = firstMatch(MISSING_SCRIPT, output);
  if (script) return `package.json has no script "${script}". Add it, or change the check’s command.`;
  const target = /^g?make: \*\*\* No rule to make target [`'‘]([^'’]+)['’]\. /m.exec(output)?.[1];
  return target ? `The Makefile has no target "${target}". Add it, or change the check’s command.` : null;
}
