import type { Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { EventLog } from '../live/event-log';
import type { Terminal } from './terminal';

/** Ends the shells that someone had open once they lose the right to one, so that nothing of theirs runs on. */
export class TerminalUsers {
  private readonly users = new Map<Terminal, Set<string>>();

  private readonly losses = new Map<string, number>();

  constructor(log: EventLog) {
    log.after('stopped_working', (person) => {
      this.losses.set(keyOf(person), (this.losses.get(keyOf(person)) ?? 0) + 1);
      for (const [terminal, users] of this.users) if (users.has(keyOf(person))) void terminal.close();
    });
  }

  /** Opening a workspace can take minutes, in which the person may be removed. `open` returns how to get the shell. */
  async admit(person: Person, open: () => Promise<() => Terminal>) {
    const key = keyOf(person);
    const lossesBefore = this.losses.get(key);
    const start = await open();
    if (this.losses.get(key) !== lossesBefore)
      throw new AppError('forbidden', phrase`You are no longer a member here.`);
    const terminal = start();
    for (const known of this.users.keys()) if (known.hasExited) this.users.delete(known);
    this.users.set(terminal, (this.users.get(terminal) ?? new Set<string>()).add(key));
    return terminal;
  }
}

const keyOf = ({ projectId, userId }: Pick<Person, 'projectId' | 'userId'>) => `${projectId} ${userId}`;
