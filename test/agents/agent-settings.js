// The variables, and the files in a scratch HOME, that point each agent at the scripted model and nowhere else.
// Without a key, the agent is signed out.
// Besides the model's address and key, only what would reach other hosts is switched off: telemetry, updates and
// downloads. Nothing here may change how an agent works, or a fault that every user has could pass unseen.

const quiet = {
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};
const switchedOn = (...names) => Object.fromEntries(names.map((name) => [name, '1']));

export const agentSettings = {
  claude: (url, key) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: key,
      ...switchedOn('CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC', 'CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL'),
      ...switchedOn('DISABLE_TELEMETRY', 'DISABLE_AUTOUPDATER', 'DISABLE_ERROR_REPORTING'),
    },
    profile: { envNames: ['DISABLE_TELEMETRY', 'DISABLE_AUTOUPDATER', 'DISABLE_ERROR_REPORTING'] },
  }),
  codex: (url, key) => ({
    env: { MOCK_KEY: key },
    profile: { envNames: ['MOCK_KEY'] },
    files: {
      '.codex/config.toml': `model = "mock-model"
${key ? 'model_provider = "mock"' : ''}
openai_base_url = "${url}/v1"
chatgpt_base_url = "${url}/chatgpt"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
# These fetch catalogues of plugins, and start a daemon that updates itself.
features = { plugins = false, remote_plugin = false, daemon_auto_start = false }
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`,
    },
  }),
  gemini: (url, key) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: key },
    profile: { model: 'gemini-2.5-pro' },
    files: {
      '.gemini/settings.json': JSON.stringify({ ...quiet, security: { auth: { selectedType: 'gemini-api-key' } } }),
    },
  }),
  opencode: (url, key) => ({
    env: {
      ...switchedOn('OPENCODE_DISABLE_MODELS_FETCH', 'OPENCODE_DISABLE_AUTOUPDATE', 'OPENCODE_DISABLE_LSP_DOWNLOAD'),
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'mock/m1',
        enabled_providers: ['mock'],
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: key },
            models: { m1: { limit: { context: 200_000, output: 8000 } } },
          },
        },
      }),
    },
    // What docs/agents.md tells a user to set, to be asked before it writes.
    files: { '.config/opencode/opencode.json': JSON.stringify({ permission: { edit: 'ask' } }) },
  }),
  qwen: (url, key) => ({
    env: {
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: key,
      OPENAI_MODEL: 'mock-model',
      QWEN_CODE_DISABLE_PRECONNECT: '1',
    },
    files: {
      '.qwen/settings.json': JSON.stringify({
        ...quiet,
        security: { auth: { selectedType: 'openai' } },
      }),
    },
  }),
};
