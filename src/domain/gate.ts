export type Verdict = { passes: true; outcome: 'reported'; signOff: boolean } | { passes: false; reason: 'sign_off' };

export interface Grounds {
  byPerson: boolean;
  /** Taskproof saw the task change files, and the project accepts that in place of a sign-off. */
  acceptedChange: boolean;
}

/** Whether a task may complete. An agent's word is never enough. */
export function judge({ byPerson, acceptedChange }: Grounds): Verdict {
  if (byPerson || acceptedChange) return { passes: true, outcome: 'reported', signOff: byPerson };
  return { passes: false, reason: 'sign_off' };
}
