// What real providers answer, for `model.script(() => ({ error }))`.

export const BAD_REQUEST = 'The model is not valid.';

/** Its fields are those of Anthropic, Google and OpenAI together. */
export const badRequest = {
  status: 400,
  body: {
    type: 'error',
    error: { code: 400, type: 'invalid_request_error', status: 'INVALID_ARGUMENT', message: BAD_REQUEST },
  },
};

const seconds = (date) => Math.floor(date.getTime() / 1000);

/** Alibaba's token plan, which OpenCode and Qwen Code both offer. */
const tokenPlan = (resetsAt) => ({
  status: 429,
  body: {
    error: {
      type: 'insufficient_quota',
      code: 'insufficient_quota',
      message: `Your token-plan 1-week quota has been exhausted. The quota will reset at ${resetsAt.toISOString().slice(5, 19).replace('T', ' ')} UTC.`,
    },
  },
});

/** A spent allowance that is back at `resetsAt`. Google does not say when. OpenCode tries for over a minute. */
export const spentQuota = {
  // Claude Code reads these headers only with a subscription: see `withSubscription`.
  claude: (resetsAt) => ({
    status: 429,
    headers: {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': seconds(resetsAt),
      'retry-after': seconds(resetsAt) - seconds(new Date()),
    },
    body: { type: 'error', error: { type: 'rate_limit_error', message: 'This request would exceed your rate limit.' } },
  }),
  codex: (resetsAt) => ({
    status: 429,
    body: {
      error: {
        type: 'usage_limit_reached',
        message: 'The usage limit has been reached',
        plan_type: 'plus',
        resets_at: seconds(resetsAt),
      },
    },
  }),
  gemini: () => ({
    status: 429,
    body: {
      error: {
        code: 429,
        status: 'RESOURCE_EXHAUSTED',
        message: 'You exceeded your current quota, please check your plan and billing details.',
        details: [
          {
            '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
            violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }],
          },
        ],
      },
    },
  }),
  opencode: tokenPlan,
  qwen: tokenPlan,
};

/** Variables for `serveWithModel`, with which Claude Code uses a subscription in place of an API key. */
export const withSubscription = (key) => ({ ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: key });
