// What points each agent at the scripted model from a sandbox: the server's variables, and no file at all.
import { agentSettings } from './agent-settings.js';

export const sandboxSettings = {
  claude: agentSettings.claude,
  codex: (url, key) => ({
    env: {
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: key,
      CODEX_CONFIG: JSON.stringify({ model: 'mock-model', openai_base_url: `${url}/v1` }),
    },
  }),
  gemini: (url, key) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: key },
    profile: { model: 'gemini-2.5-pro' },
  }),
  opencode: (url, key) => ({
    env: {
      ...agentSettings.opencode(url, key).env,
      ANTHROPIC_BASE_URL: `${url}/v1`,
      ANTHROPIC_API_KEY: key,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'anthropic/m1',
        enabled_providers: ['anthropic'],
        provider: { anthropic: { models: { m1: { limit: { context: 200_000, output: 8000 } } } } },
      }),
    },
    profile: { envNames: ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'] },
  }),
  qwen: (url, key) => ({ env: agentSettings.qwen(url, key).env }),
};

const asFile = (name, content) => ({ [name]: JSON.stringify(content) });

/** What each agent's sign-in command saves. Gemini has Google check its token, so it cannot be tried here. */
export const savedSignIns = {
  claude: (_url, key) =>
    asFile('.credentials.json', {
      claudeAiOauth: { accessToken: key, expiresAt: Date.UTC(2100), scopes: ['user:inference'] },
    }),
  codex: (_url, key) => asFile('auth.json', { auth_mode: 'apikey', OPENAI_API_KEY: key }),
  opencode: (_url, key) => asFile('auth.json', { anthropic: { type: 'api', key } }),
  qwen: (url, key) =>
    asFile('settings.json', {
      env: { SAVED_KEY: key },
      modelProviders: { openai: [{ id: 'saved-model', baseUrl: `${url}/v1`, envKey: 'SAVED_KEY' }] },
      model: { name: 'saved-model' },
      security: { auth: { selectedType: 'openai' } },
    }),
};

/** Whatever else an agent asks for is refused before it is resolved, or else by the scripted model. */
export const onlyTheModel = (url) => ({
  env: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1,localhost' },
  sandbox: { isOn: true, network: 'list', worksWithoutAsking: true },
});
