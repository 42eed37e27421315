import { RequestError } from '@agentclientprotocol/sdk';
import { AppError } from '@/domain/error';
import { storableText } from '@/domain/storable';

const AUTH_REQUIRED = -32000;

/** `refused` leaves the agent usable. `gone` means that its process or its stream has ended. */
export class AgentFailure extends AppError {
  constructor(
    readonly reason: 'signed_out' | 'refused' | 'gone',
    message: string,
    /** The agent's error reply, if it sent one. */
    readonly reply?: { code: number; message: string; data: unknown },
  ) {
    super('unavailable', storableText(message.slice(0, 2000)));
  }
}

export const isRefusal = (error: unknown): error is AgentFailure =>
  error instanceof AgentFailure && error.reason === 'refused';

/** The failure that an agent's error reply stands for, or null if the error is not a reply. */
export function failureInReply(error: unknown) {
  if (!(error instanceof RequestError)) return null;
  // "Internal error" alone says nothing; agents put the cause in `data`.
  const data = error.data && typeof error.data === 'object' ? Object.values(error.data) : [error.data];
  const details = data.filter((value) => typeof value === 'string' && !error.message.includes(value));
  return new AgentFailure(
    error.code === AUTH_REQUIRED ? 'signed_out' : 'refused',
    [error.message, ...details].join(': '),
    { code: error.code, message: error.message, data: error.data },
  );
}
