import { type AgentKind, type BuiltInKind, isBuiltIn } from '@/domain/agent';

export interface BuiltIn {
  name: string;
  /** The npm package and version that one-click install fetches, and that the real-agent test covers. */
  package: string;
  argv: [string, ...string[]];
  /** The mode in which it asks before it writes. Claude and Codex would otherwise start in one that does not. */
  askingMode: string | null;
  /** Variables of its own, passed on from the server's environment. */
  variables: string[];
  /** Variables that we set for it. */
  settings?: Record<string, string>;
  /** Arguments to its program that sign a person in. */
  signIn: string[];
  /** What a sandbox needs otherwise, since no browser can call back into it. */
  signInByCode?: { args?: string[]; env?: Record<string, string> };
  /** It reports being signed out as an internal error, like any other. */
  hidesSignOut?: true;
}

export const catalogue: Record<BuiltInKind, BuiltIn> = {
  claude: {
    name: 'Claude Code',
    package: '@agentclientprotocol/claude-agent-acp@0.101.0',
    argv: ['claude-agent-acp'],
    askingMode: 'default',
    variables: ['ANTHROPIC_*', 'CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_*'],
    signIn: ['--cli', 'auth', 'login'],
  },
  codex: {
    name: 'Codex',
    package: '@agentclientprotocol/codex-acp@2.13.0',
    argv: ['codex-acp'],
    askingMode: 'read-only',
    variables: ['OPENAI_*', 'CODEX_*'],
    signIn: ['login'],
    signInByCode: { args: ['cli', 'login', '--device-auth'] },
  },
  gemini: {
    name: 'Gemini CLI',
    package: '@google/gemini-cli@0.72.0',
    argv: ['gemini', '--acp'],
    askingMode: 'default',
    variables: ['GEMINI_*', 'GOOGLE_*'],
    // In a folder that it does not trust, such as any new worktree, it drops our tools and GEMINI.md, and refuses autoEdit.
    settings: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    signIn: [],
    signInByCode: { env: { NO_BROWSER: 'true' } },
  },
  opencode: {
    name: 'OpenCode',
    package: 'opencode-ai@1.19.5',
    argv: ['opencode', 'acp'],
    askingMode: null,
    variables: ['OPENCODE_*'],
    signIn: ['auth', 'login'],
    hidesSignOut: true,
  },
  qwen: {
    name: 'Qwen Code',
    package: '@qwen-code/qwen-code@0.24.4',
    argv: ['qwen', '--acp'],
    askingMode: 'default',
    variables: ['QWEN_*', 'DASHSCOPE_*', 'OPENAI_*'],
    // It would otherwise begin its first turn before it has connected to its tools.
    settings: { QWEN_CODE_LEGACY_MCP_BLOCKING: '1' },
    signIn: [],
  },
};

export const builtInOf = (kind: AgentKind) => (isBuiltIn(kind) ? catalogue[kind] : null);
