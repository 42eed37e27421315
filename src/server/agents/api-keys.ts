// Keeps the server's API keys out of a sandbox. The agent gets a placeholder, and a base URL at which the key is added.
import { applyEdits, modify } from 'jsonc-parser';
import type { Environment } from '@/common/environment';
import type { AgentKind } from '@/domain/agent';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { ProviderKey } from '@/host/host';

interface Provider {
  name: string;
  /** Of those that are set, the first is used. */
  keyVariables: string[];
  urlVariable: string;
  defaultUrl: string;
}

const providers: Provider[] = [
  {
    name: 'anthropic',
    keyVariables: ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
    urlVariable: 'ANTHROPIC_BASE_URL',
    defaultUrl: 'https://api.anthropic.com',
  },
  {
    name: 'openai',
    keyVariables: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
    defaultUrl: 'https://api.openai.com/v1',
  },
  {
    name: 'gemini',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    defaultUrl: 'https://generativelanguage.googleapis.com',
  },
  {
    name: 'vertex',
    keyVariables: ['GOOGLE_API_KEY'],
    urlVariable: 'GOOGLE_VERTEX_BASE_URL',
    defaultUrl: 'https://aiplatform.googleapis.com',
  },
  {
    name: 'dashscope',
    keyVariables: ['DASHSCOPE_API_KEY'],
    urlVariable: 'DASHSCOPE_BASE_URL',
    defaultUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
  },
];

const KEY_VARIABLES = new Set(providers.flatMap(({ keyVariables }) => keyVariables));
const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASS|PAT|CREDENTIALS?|HEADERS|AUTH_CONTENT)(_|$)/i;
/** A key within a configuration, or a password within a URL. `{env:NAME}` only refers to a variable. */
const SECRET_VALUE = /"\w*(key|token|secret|password|authorization)"\s*:\s*"(?!\{env:)|:\/\/[^/@\s:]*:[^/@\s]+@/i;
/** A sandbox gets others in their place. */
const PROXY = /^(https?|all)_proxy$/i;

/** By provider: how the agent calls it. */
type Routes = Partial<Record<string, { url: string; variable: string; placeholder: string }>>;

/** The keys that the gateway would add. */
export const usedKeyVariables = (env: Environment) => [
  ...new Set(providers.flatMap(({ keyVariables }) => keyVariables.find((name) => env[name]) ?? [])),
];

export const withoutKeys = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !KEY_VARIABLES.has(name)));

export const secretLookingNames = (env: Environment) =>
  Object.entries(env)
    .filter(([name, value]) => value && !PROXY.test(name) && (SECRET_NAME.test(name) || SECRET_VALUE.test(value)))
    .map(([name]) => name);

function baseUrlOf({ name, urlVariable, defaultUrl }: Provider, kind: AgentKind, env: Environment) {
  // OpenCode's client for Anthropic, unlike Anthropic's own, expects the version in the base URL.
  const version = kind === 'opencode' && name === 'anthropic' ? '/v1' : '';
  const configured = env[urlVariable]?.replace(/\/$/, '') || defaultUrl;
  if (!/^https?:\/\//i.test(configured) || !URL.canParse(configured)) {
    throw new AppError(
      'precondition',
      phrase`The server’s ${urlVariable} is not an http or https URL. Correct it there.`,
    );
  }
  return configured === defaultUrl ? `${defaultUrl}${version}` : configured;
}

const withSetting = (json: string | undefined, path: string[], value: unknown) =>
  applyEdits(json || '{}', modify(json || '{}', path, value, {}));

/** For the agents that do not read a provider's usual variable. */
function ownSettings(kind: AgentKind, { openai, gemini, dashscope }: Routes, env: Environment): Environment {
  if (kind === 'codex' && openai) {
    const provider = { name: 'OpenAI', base_url: openai.url, env_key: openai.variable, wire_api: 'responses' };
    return {
      MODEL_PROVIDER: 'taskproof',
      CODEX_CONFIG: withSetting(env.CODEX_CONFIG, ['model_providers', 'taskproof'], provider),
    };
  }
  if (kind === 'qwen' && dashscope && !openai) {
    return { OPENAI_BASE_URL: dashscope.url, OPENAI_API_KEY: dashscope.placeholder };
  }
  if (kind !== 'opencode') return {};
  const routes = { google: gemini && { ...gemini, url: `${gemini.url}/v1beta` }, 'alibaba-cn': dashscope };
  let config = env.OPENCODE_CONFIG_CONTENT;
  for (const [id, route] of Object.entries(routes)) {
    if (!route) continue;
    config = withSetting(config, ['provider', id, 'options', 'baseURL'], route.url);
    config = withSetting(config, ['provider', id, 'options', 'apiKey'], route.placeholder);
  }
  return config ? { OPENCODE_CONFIG_CONTENT: config } : {};
}

/** `env` is what the agent would get from the server. `urlOf` gives a provider's address within the sandbox. */
export function withholdKeys(kind: AgentKind, env: Environment, urlOf: (provider: string) => string) {
  const inside = withoutKeys(env);
  const providerKeys: ProviderKey[] = [];
  const routes: Routes = {};
  for (const provider of providers) {
    const { name, keyVariables, urlVariable } = provider;
    const variable = keyVariables.find((candidate) => env[candidate]);
    const key = variable && env[variable];
    if (!variable || !key) continue;
    const placeholder = `placeholder-for-${variable}`;
    const url = urlOf(name);
    providerKeys.push({ name, baseUrl: baseUrlOf(provider, kind, env), placeholder, key });
    routes[name] = { url, variable, placeholder };
    inside[variable] = placeholder;
    inside[urlVariable] = url;
  }
  return { env: { ...inside, ...ownSettings(kind, routes, env) }, providerKeys };
}
