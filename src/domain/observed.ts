/** The programs whose logs can be read. Each is also the id of its built-in agent. */
export const clients = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type Client = (typeof clients)[number];

export const clientNames: Record<Client, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
};

/** The variables that move a client's logs. */
export const logVariables = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'XDG_DATA_HOME'] as const;
export type LogVariables = Partial<Record<(typeof logVariables)[number], string>>;

/** A root session in a client's logs. */
export interface ObservedSession {
  id: string;
  client: Client;
  title: string;
  directory: string | null;
  startedAt: string;
  lastActiveAt: string;
  subagents: number;
  /** `linked`: a person moved it to this task. `joined`: it is one of the task's own chats. */
  tie: 'own' | 'linked' | 'joined';
}

export interface LogProblem {
  path: string;
  /** Lines that do not parse, or are too long. */
  malformedLines: number;
  /** Why it could not be read at all. */
  error: string | null;
}

export interface ImportStatus {
  isOn: boolean;
  /** Of a running import, in logs. */
  progress: { done: number; total: number } | null;
  sessions: number;
  malformedLines: number;
  unreadable: number;
  /** Forks whose own work cannot be told from the history that they replay. */
  uncertain: number;
  /** These two name paths, so they are empty for all but owners. */
  sources: { client: Client; folders: string[]; logs: number }[];
  problems: LogProblem[];
  /** Null before `onboard`. */
  onboarding: { firstTask: { id: string; title: string } | null } | null;
}
