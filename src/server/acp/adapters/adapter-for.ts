import type { Clock } from '@/common/clock';
import { type AgentKind, type BuiltInKind, isBuiltIn } from '@/domain/agent';
import { ClaudeAdapter } from './claude';
import { CodexAdapter } from './codex';
import { GeminiAdapter } from './gemini';
import { OpenCodeAdapter } from './opencode';
import { QwenAdapter } from './qwen';
import { Adapter } from './standard';

const adapters: Record<BuiltInKind, typeof Adapter> = {
  claude: ClaudeAdapter,
  codex: CodexAdapter,
  gemini: GeminiAdapter,
  opencode: OpenCodeAdapter,
  qwen: QwenAdapter,
};

export const adapterFor = (kind: AgentKind, clock: Clock) => new (isBuiltIn(kind) ? adapters[kind] : Adapter)(clock);
