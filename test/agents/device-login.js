import { once } from 'node:events';
import { createServer } from 'node:http';

const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** OpenAI's side of a device-code sign-in, on 127.0.0.1. It gives out made-up tokens once `approve` has been called. */
export async function startDeviceLogin(scratch) {
  const claims = {
    email: 'someone@example.com',
    exp: Math.floor(Date.now() / 1000) + 86_400,
    'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'account' },
  };
  const token = [part({ alg: 'none' }), part(claims), 'unsigned'].join('.');
  const replies = {
    '/api/accounts/deviceauth/usercode': { device_auth_id: 'device', user_code: 'ABCD-1234', interval: '1' },
    '/oauth/token': { id_token: token, access_token: token, refresh_token: 'refresh' },
  };
  const server = createServer((request, response) => {
    const reply = replies[request.url];
    response.writeHead(reply ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(reply ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scratch.cleanups.push(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  // A sign-in counts only once Codex has been told where its account is served, which must be an https address.
  replies['/chatgpt/api/codex/accounts/check'] = {
    accounts: [
      { id: 'account', workspace_backend_origin: `https://${host}`, account_routing_override: 'NO_CONSTRAINT' },
    ],
  };
  return {
    url: `http://${host}`,
    approve() {
      replies['/api/accounts/deviceauth/token'] = { authorization_code: 'a', code_challenge: 'b', code_verifier: 'c' };
    },
  };
}
