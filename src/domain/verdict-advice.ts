import type { ErrorCause } from './check';

/** What is missing and how to add it, in English, for the CLI, the Markdown receipt and the English catalogue. */
export const adviceText: Record<ErrorCause | 'no_checks', string> = {
  set_up:
    'The set-up failed, so no test ran. Read its output, and correct the repository’s set-up command in Settings.',
  missing_program:
    'The check’s program was not found. Install it on the server, or give the repository a set-up command that installs it.',
  no_tests: 'The check found no tests. Ask the agent to write some, or change the check to a command that finds them.',
  unloaded:
    'A test file could not be loaded, so its tests did not run. Correct the file, or have the set-up command install what it imports.',
  report:
    'The check’s test report is missing or unreadable. Make sure that the command writes it where the check looks.',
  timeout: 'It was stopped at its time limit. Find out what hangs, or raise the limit in the check.',
  cut_short: 'The test runner stopped before it had finished. Look for a crash, or for a call that ends the process.',
  other: 'It did not run to its end, which says nothing about the code. Remove the cause, and run the checks again.',
  no_checks: 'Nothing can verify this task. Add a check, such as the command that runs its tests.',
};
