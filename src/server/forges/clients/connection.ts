import type { Clock } from '@/common/clock';

/** What a client is made from. One client lives as long as its token, and so may keep earlier answers. */
export interface ForgeConnection {
  /** The forge's web address, without a final slash. */
  url: string;
  token: string;
  clock: Clock;
  /** Ends every request, when the server closes. */
  signal: AbortSignal;
}
