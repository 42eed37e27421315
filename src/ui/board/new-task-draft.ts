import { openingFields } from '../chat/opening-composer';
import { raceFields } from '../race/form/race-draft';
import type { RepositoryChoice } from './repository-fields';

/** How a new task can relate to the task that it was opened from, and what each asks of the API. */
export const relations = {
  from: (id: string) => ({ fromTaskId: id }),
  after: (id: string) => ({ after: [id] }),
  subtask: (id: string) => ({ parentId: id, fromTaskId: id }),
  borrow: (id: string) => ({ parentId: id, borrow: true }),
};
export type Relation = keyof typeof relations;

/** `issueTitle` is null while it is the issue's own. */
export const noIssue = { issueUrl: '', issueTitle: null as string | null, issueBase: '' };

export const emptyForm = {
  title: '',
  prompt: '',
  repositories: null as RepositoryChoice[] | null,
  relation: null as Relation | null,
  agentId: '',
  workflowId: '',
  stepId: '',
  checkLines: '',
  fixAttempts: 0,
  runnerLabel: '',
  ...noIssue,
  ...openingFields,
  ...raceFields,
};
