import type { Person } from '@/domain/access';
import type { EventLog } from '../live/event-log';
import type { Terminal } from './terminal';

/** Ends the shells that someone had open once they lose the right to one, so that nothing of theirs runs on. */
export class TerminalUsers {
  private readonly users = new Map<Terminal, Set<string>>();

  constructor(log: EventLog) {
    log.after('stopped_working', (person) => {
      for (const [terminal, users] of this.users) if (users.has(keyOf(person))) void terminal.close();
    });
  }

  add(terminal: Terminal, person: Person) {
    for (const known of this.users.keys()) if (known.hasExited) this.users.delete(known);
    this.users.set(terminal, (this.users.get(terminal) ?? new Set<string>()).add(keyOf(person)));
    return terminal;
  }
}

const keyOf = ({ projectId, userId }: Pick<Person, 'projectId' | 'userId'>) => `${projectId} ${userId}`;
