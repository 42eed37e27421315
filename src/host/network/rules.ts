import type { NetworkRefusal, SandboxSettings } from '@/domain/sandbox';

/** What the gateway needs from the project that a sandbox belongs to. */
export interface NetworkRules {
  /** Read anew for each connection, so that a change applies at once. */
  read(): Promise<Pick<SandboxSettings, 'network' | 'allowedHosts'>>;
  /**
   * Under the `ask` policy, for a destination that is not allowed. 'allowed' means that it is in allowedHosts now.
   * The signal aborts when the client goes away.
   */
  ask(destination: string, signal: AbortSignal): Promise<'allowed' | 'declined' | 'unanswered'>;
  refused(refusal: NetworkRefusal): void;
}
