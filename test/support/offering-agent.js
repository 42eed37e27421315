import { randomUUID } from 'node:crypto';

const select = (id, category, currentValue, values) => ({
  id,
  name: id[0].toUpperCase() + id.slice(1),
  category,
  type: 'select',
  currentValue,
  options: values.map((value) => ({ value, name: value })),
});

/** Makes a fake agent offer config options. Like real ones, it forgets them with its process, and `tiny` has no effort. */
export function offerOptions(agent) {
  function offer(peer) {
    peer.settings ??= { mode: 'ask', model: 'small', effort: 'low', fast: false };
    const { mode, model, effort, fast } = peer.settings;
    return {
      configOptions: [
        select('mode', 'mode', mode, ['ask', 'auto']),
        select('model', 'model', model, ['small', 'large', 'tiny']),
        ...(model === 'tiny' ? [] : [select('effort', 'thought_level', effort, ['low', 'high', 'max'])]),
        { id: 'fast', name: 'Fast mode', description: 'Quicker, and dearer', type: 'boolean', currentValue: fast },
        { id: 'heat', name: 'Temperature', type: 'slider', currentValue: 0.7 },
      ],
    };
  }
  Object.assign(agent.handlers, {
    'session/new'(_params, peer) {
      const sessionId = randomUUID();
      const availableCommands = [{ name: 'review', description: 'Review the changes' }];
      setImmediate(() => peer.update(sessionId, 'available_commands_update', { availableCommands }));
      return { sessionId, ...offer(peer) };
    },
    'session/resume': (_params, peer) => offer(peer),
    'session/set_config_option'({ configId, value }, peer) {
      if (value === 'max') return Promise.reject({ code: -32602, message: 'Not on your plan' });
      peer.settings[configId] = value;
      return offer(peer);
    },
  });
  return {
    changeByItself(turn, settings) {
      Object.assign(turn.peer.settings, settings);
      turn.update('config_option_update', offer(turn.peer));
    },
  };
}

export const DATABASE_FORM = {
  message: 'How should orders be stored?',
  requestedSchema: {
    type: 'object',
    required: ['database'],
    properties: {
      database: {
        type: 'string',
        title: 'Database',
        oneOf: [
          { const: 'pg', title: 'PostgreSQL', description: 'Already runs in production' },
          { const: 'lite', title: 'SQLite', description: 'One file, and no server' },
        ],
      },
      extras: { type: 'array', title: 'Extras', items: { type: 'string', enum: ['backups', 'replica'] } },
      pool: { type: 'integer', title: 'Connections', minimum: 1, maximum: 20 },
      password: { type: 'string', title: 'Password', _meta: { codex: { isSecret: true } } },
    },
  },
};

/** Sends a request that can be withdrawn. `reply` is the client's whole answer. */
export function request({ peer, sessionId }, method, params) {
  const id = randomUUID();
  const reply = new Promise((done) => peer.replies.set(id, ({ result, error }) => done(result ?? { error })));
  peer.write({ id, method, params: { sessionId, ...params } });
  return { reply, withdraw: () => peer.write({ method: '$/cancel_request', params: { requestId: id } }) };
}

export const askForm = (turn, form = DATABASE_FORM) => request(turn, 'elicitation/create', { mode: 'form', ...form });

/** Makes a fake agent refuse conversations until it has been signed in through its link. `approve` stands for that page. */
export function requireSignIn(agent, url = 'https://sign-in.invalid/device') {
  const account = { isSignedIn: false };
  const { initialize, 'session/new': open } = agent.handlers;
  Object.assign(agent.handlers, {
    initialize: () => ({ ...initialize(), authMethods: [{ id: 'device', name: 'Device code' }] }),
    'session/new': (params, peer) =>
      account.isSignedIn ? open(params, peer) : Promise.reject({ code: -32000, message: 'Authentication required' }),
    async authenticate(_params, peer) {
      const link = { mode: 'url', requestId: 1, elicitationId: 'login', url, message: 'Enter the code ABCD-1234' };
      await new Promise((approve, deny) => {
        Object.assign(account, { approve, deny });
        void peer.request('elicitation/create', link);
      });
      account.isSignedIn = true;
      return {};
    },
  });
  return account;
}
