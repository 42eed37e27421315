import type { RequestPermissionRequest } from '@agentclientprotocol/sdk';
import { changesFiles, planIn } from '../acp/plan-request';
import { type SessionRow, updateSession } from './chat';
import { afterPlanning } from './plan-first';
import type { Recorder } from './recorder';
import type { TranscriptWriter } from './transcript-writer';

/** Whether a running agent may only plan. That can end within a turn, and its very next request must know. */
export class PlanningWatch {
  /** A person asked for a plan first. */
  isPlanFirst = false;
  /** A person asked for a plan first, or the step asks for plan mode. */
  isPlanning = false;
  /** The latest request was for an edit, and so was refused without asking anyone. */
  refusedEdit = false;

  constructor(private readonly running: { recorder: Recorder; writer: TranscriptWriter }) {}

  beginTurn({ planFirst, planMode }: SessionRow) {
    this.isPlanFirst = planFirst;
    this.isPlanning = planFirst || planMode;
    this.refusedEdit = false;
  }

  seeAnswer(request: RequestPermissionRequest, optionId: string | null) {
    const call = this.running.recorder.requestedCall(request);
    const isAllowed = request.options.some((option) => option.optionId === optionId && option.kind.startsWith('allow'));
    this.refusedEdit = this.isPlanFirst && changesFiles(call);
    const leavesPlanMode = this.isPlanning ? call.kind === 'switch_mode' : planIn(call) !== undefined;
    if (!isAllowed || !leavesPlanMode) return;
    this.isPlanFirst = false;
    this.isPlanning = false;
    void this.running.writer.commit((chat) => updateSession(chat, afterPlanning(chat.session)));
  }
}
