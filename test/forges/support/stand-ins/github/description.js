// Holds requests and replies to GitHub's published OpenAPI description.

import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import Ajv from 'ajv';

const VERSION = '24.0.0';
export const DESCRIPTION_PACKAGE = `@octokit/openapi@${VERSION}`;
export const DESCRIPTION_FILE = resolve('.cache', `github-api-${VERSION}.json`);

const formats = {
  'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/,
  uri: (text) => URL.canParse(text),
  'uri-template': true,
  email: true,
  int64: true,
  int32: true,
  'repo.nwo': true,
};
const options = { strict: false, allErrors: true, formats, code: { optimize: false } };
const ajv = new Ajv(options);
// Everything in an address is text.
const ajvForAddresses = new Ajv({ ...options, coerceTypes: true });

let description;
const operations = new Map();

function readDescription() {
  if (!existsSync(DESCRIPTION_FILE)) throw new Error('Run fetch-description.mjs first, as `npm run test:forges` does.');
  return JSON.parse(readFileSync(DESCRIPTION_FILE, 'utf8'));
}

/** With each `$ref` replaced by what it names, and OpenAPI's `nullable` in JSON Schema's words. */
function expand(node) {
  if (Array.isArray(node)) return node.map(expand);
  if (typeof node !== 'object' || node === null) return node;
  if (node.$ref) {
    const [, ...keys] = node.$ref.split('/');
    return expand(keys.reduce((parent, key) => parent[key], description));
  }
  const { nullable, example: _example, examples: _examples, discriminator: _discriminator, ...rest } = node;
  const expanded = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, expand(value)]));
  return nullable ? { anyOf: [{ type: 'null' }, expanded] } : expanded;
}

/** Where two paths fit, as `/issues/comments` and `/issues/{number}` do, the one with fewer parameters is meant. */
function findOperation(method, path) {
  description ??= readDescription();
  const parts = path.split('/');
  const fits = (template) => {
    const expected = template.split('/');
    return (
      expected.length === parts.length && expected.every((part, index) => part[0] === '{' || part === parts[index])
    );
  };
  const [template] = Object.keys(description.paths)
    .filter((candidate) => description.paths[candidate][method] && fits(candidate))
    .sort((a, b) => a.split('{').length - b.split('{').length);
  if (!template) return null;
  const key = `${method} ${template}`;
  if (!operations.has(key)) operations.set(key, prepare(template, expand(description.paths[template][method])));
  return operations.get(key);
}

const jsonSchemaOf = (message) => message?.content?.['application/json']?.schema;

/** GitHub ignores a parameter or a field that it does not know. Here that is a mistake. */
function prepare(template, { parameters = [], requestBody, responses }) {
  const body = jsonSchemaOf(requestBody);
  const closed = (schema) => ({ ...schema, additionalProperties: false });
  return {
    template,
    responses,
    address: closed({
      properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
      required: parameters.filter(({ required }) => required).map(({ name }) => name),
    }),
    body: body && closed(body.anyOf?.[1] ?? body),
    // An operation does not list the errors that any request can meet.
    error: expand(description.components.schemas['basic-error']),
  };
}

function problemsIn(value, schema, name, validator = ajv) {
  if (validator.validate(schema, value)) return [];
  return validator.errors.map(({ instancePath, message, params }) =>
    [`${name}${instancePath}`, message, params.additionalProperty].filter(Boolean).join(' '),
  );
}

function requestProblems(operation, path, { url, body }) {
  const parts = path.split('/');
  const inPath = operation.template
    .split('/')
    .flatMap((part, index) => (part[0] === '{' ? [[part.slice(1, -1), decodeURIComponent(parts[index])]] : []));
  const parameters = Object.fromEntries([...inPath, ...url.searchParams]);
  const problems = problemsIn(parameters, operation.address, 'address', ajvForAddresses);
  if (operation.body) return [...problems, ...problemsIn(body, operation.body, 'request')];
  return body === undefined ? problems : [...problems, 'the request may have no body'];
}

function replyProblems(operation, { status, reply }) {
  const described = operation.responses[status];
  if (status === 304) return [];
  if (!described && ![401, 403, 404, 422].includes(status)) return [`the status ${status} is not described`];
  const schema = described ? jsonSchemaOf(described) : operation.error;
  return schema ? problemsIn(reply, schema, 'reply') : [];
}

/** What is wrong with one `{ method, url, body, status, reply }`. GraphQL is not part of the description. */
function problemsOf(exchange) {
  const { method, url } = exchange;
  if (url.pathname === '/api/graphql') return [];
  const path = url.pathname.replace('/api/v3', '');
  const operation = findOperation(method.toLowerCase(), path);
  const problems = operation
    ? [...requestProblems(operation, path, exchange), ...replyProblems(operation, exchange)]
    : ['there is no such operation'];
  return problems.map((problem) => `${method} ${operation?.template ?? path}: ${problem}`);
}

export const problemsOfAll = (exchanges) => exchanges.flatMap(problemsOf);
