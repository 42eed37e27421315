// How the host and the probes speak through a command's environment. shim.sh and the pytest plugin use these names too.

/** All of the probes' own variables begin with this. */
const PROBE_PREFIX = 'TASKPROOF_TEST_';

/** A part that the host added to a variable which the command may have of its own. */
export interface Addition {
  name: string;
  separator: string;
  value: string;
}

type Variables = Record<string, string | undefined>;

/** Takes the probes out of an environment. Whatever a wrapper has put in the same variables meanwhile stays. */
export function removeProbes(env: Variables) {
  const additions: Addition[] = JSON.parse(env.TASKPROOF_TEST_ADDITIONS ?? '[]');
  for (const { name, separator, value } of additions) {
    const rest = env[name]
      ?.split(separator + value)
      .join('')
      .split(value + separator)
      .join('');
    if (rest === undefined || rest === value || rest === '') delete env[name];
    else env[name] = rest;
  }
  for (const name of Object.keys(env)) {
    if (name.startsWith(PROBE_PREFIX)) delete env[name];
  }
}
