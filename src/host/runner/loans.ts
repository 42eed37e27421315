import type { CleanRequest, LentCheckouts } from '../clean/clean';
import type { LocalCleanCheckouts } from '../clean/local-clean-checkouts';
import type { CheckoutRef, WorkspaceRef } from '../host';
import type { Call } from '../link/call';
import { logTo } from './log-to';
import type { Mirrors } from './mirrors';

export type LoanRequest = Omit<CleanRequest, 'signal' | 'onSetUpOutput'>;

/** The runner's end of clean checkouts. Each loan lasts until the server cancels its call. */
export class Loans {
  /** By id: whether each loan that `lendAgain` was asked for has been granted. */
  private readonly granted = new Map<string, Promise<boolean>>();

  constructor(
    private readonly clean: LocalCleanCheckouts,
    private readonly mirrors: Mirrors,
  ) {}

  async lend(request: LoanRequest, call: Call) {
    await this.mirrors.updated(request.original.repositories);
    await this.clean.lend({ ...request, signal: call.signal, onSetUpOutput: logTo(call) }, (lent) => hold(lent, call));
  }

  /** Lends a folder that the server has had before, or returns at once if that cannot serve. */
  async lendAgain({ loanId, folderId, ...request }: LoanRequest & { loanId: string; folderId: string }, call: Call) {
    let decide = (_isGranted: boolean) => {};
    this.granted.set(loanId, new Promise((resolve) => (decide = resolve)));
    try {
      await this.mirrors.updated(request.original.repositories);
      await this.clean.lendIfIdle(folderId, request, (lent) => {
        decide(true);
        return hold(lent, call);
      });
    } finally {
      decide(false);
      this.granted.delete(loanId);
    }
  }

  /** The server sends work right behind its request for a loan. It waits here, and fails if the loan is refused. */
  async requireGranted(workspace: WorkspaceRef | null) {
    if (workspace?.loanId === undefined) return;
    if (!(await this.granted.get(workspace.loanId))) throw new Error('The clean checkout was not lent.');
  }
}

function hold({ workspace, setUpId }: LentCheckouts<CheckoutRef>, call: Call) {
  call.tell('lent', { id: workspace.id, setUpId });
  return call.cancelled();
}
