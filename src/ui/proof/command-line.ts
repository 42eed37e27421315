import { join, split } from 'shlex';

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const OPERATOR = /[|&;<>()$`*?\n]|(^|\s)[~#]|^\s*(\w+=|!\s)/;

/** Within double quotes a shell still expands, so those count too. */
function needsShell(line: string) {
  const expands = (part: string) => part.startsWith('"') && /[$`]/.test(part.replace(/\\./gs, ''));
  return OPERATOR.test(line.replace(QUOTED, (part) => (expands(part) ? '$' : '-')));
}

/** What a typed line runs, or null if it has a quote that is not closed. */
export function argvOf(line: string) {
  if (needsShell(line)) return ['sh', '-c', line.trim()];
  try {
    return split(line);
  } catch {
    return null;
  }
}

/** The line that gives this argv back. */
export function lineOf(argv: string[]) {
  const [program, flag, script = ''] = argv;
  return program === 'sh' && flag === '-c' && argv.length === 3 && needsShell(script) ? script : join(argv);
}
