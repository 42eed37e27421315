import type { OptionValues } from './agent-options';
import type { Controls } from './session';

export const builtInKinds = ['claude', 'codex', 'gemini', 'opencode', 'qwen'] as const;
export type BuiltInKind = (typeof builtInKinds)[number];

export const agentKinds = [...builtInKinds, 'demo', 'custom'] as const;
export type AgentKind = (typeof agentKinds)[number];

export const isBuiltIn = (kind: AgentKind): kind is BuiltInKind => kind !== 'demo' && kind !== 'custom';

/** What the last start, check or install found wrong. */
export interface AgentProblem {
  kind: 'needs_sign_in' | 'error';
  message: string;
  /** It concerns the account that one person's start used, and so is not stored as the agent's state. */
  isPersonal?: true;
}

/** `elsewhere`: the server lacks its program, which a runner or a container's image may have. */
export type AgentState = 'ready' | 'missing' | 'elsewhere' | 'installing' | 'needs_sign_in' | 'disabled' | 'error';

/** A profile: an agent program with a model, a mode, options and the names of variables it may read. */
export interface Agent {
  id: string;
  name: string;
  kind: AgentKind;
  revision: number;
  /** Null runs the kind's own program. */
  argv: string[] | null;
  envNames: string[];
  model: string | null;
  mode: string | null;
  options: OptionValues;
  /** What the agent last offered, at the values that it has if none is chosen. Null until it has been started or checked. */
  controls: Controls | null;
  /** The profile that takes over, unasked, when this one reaches its usage limit. */
  fallbackAgentId: string | null;
  enabled: boolean;
  /** In a scheduled run, where nobody watches, its permission requests are granted instead of refused. */
  allowsUnattended: boolean;
  state: AgentState;
  /** The cause of a state other than ready, or an install's latest progress. */
  detail: string | null;
  installable: boolean;
  removable: boolean;
  signInCommand: string | null;
}
