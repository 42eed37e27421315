import { AppError } from './error';
import { limits } from './limits';
import { phrase } from './phrase';

/** An environment variable of a repository. A secret one reaches only its set-up and checks. */
export interface Variable {
  name: string;
  value: string;
  isSecret: boolean;
}

/** As clients get it: a secret's value is null. */
export type ShownVariable = Omit<Variable, 'value'> & { value: string | null };

/** Names that belong to the server. No child gets them, even when a profile asks. */
export const isReservedVariable = (name: string) => /^(PORT|NODE_ENV|DATABASE_URL|TASKPROOF_.*)$/.test(name);

export const withoutSecret = (variable: Variable): ShownVariable =>
  variable.isSecret ? { ...variable, value: null } : variable;

export const valuesOf = (variables: Variable[]) =>
  Object.fromEntries(variables.map(({ name, value }) => [name, value]));

/** What an agent or a terminal gets. */
export const plainVariables = (repositories: { variables: Variable[] }[]) =>
  valuesOf(repositories.flatMap(({ variables }) => variables).filter(({ isSecret }) => !isSecret));

export function changeVariables(stored: Variable[], set: Variable[], unset: string[]) {
  const kept = stored.filter(({ name }) => !unset.includes(name));
  const byName = new Map([...kept, ...set].map((variable) => [variable.name, variable]));
  if (byName.size > limits.repositoryVariables)
    throw new AppError('validation', phrase`A repository has at most ${limits.repositoryVariables} variables.`);
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
