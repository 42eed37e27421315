import { refuse } from '../refusal.js';

const documentation_url = 'https://docs.github.com/rest';

export const fail = (status, message, headers) =>
  refuse(status, { message, documentation_url, status: String(status) }, headers);

export const notFound = () => fail(404, 'Not Found');

/** Each error is `{ resource, code }`, with a `field` or a `message`. */
export const invalid = (...errors) =>
  refuse(422, { message: 'Validation Failed', errors, documentation_url, status: '422' });
