// Everything that a program can be written against, read from the code that serves it.
import { z } from 'zod';
import { createProgram } from '@/cli/program';
import { httpStatus } from '@/server/api/errors';
import { createApp } from '@/server/api/http/app';
import { toolsOf } from '@/server/api/mcp/routes';
import { appRouter } from '@/server/api/trpc/router';
import { pageRoutes } from '../../support/page-routes.js';
import { inputSchemaOf } from './input-schema.js';
import { readOutputSchemas } from './output-schemas.js';

const objectOf = (fields) => ({
  type: 'object',
  properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
  required: fields.filter(({ isRequired }) => isRequired).map(({ name }) => name),
});

function wordsOf({ argChoices, variadic, defaultValue }) {
  const word = argChoices ? { enum: [...argChoices] } : { type: 'string' };
  return { ...(variadic ? { type: 'array', items: word } : word), default: defaultValue };
}

/** A command's input has a field for each flag, and one for each argument by its position. */
function commandsUnder(command, path = []) {
  const flags = command.options.flatMap((option) =>
    [option.short, option.long].filter(Boolean).map((name) => ({
      name,
      schema: option.required || option.optional ? wordsOf(option) : { type: 'boolean' },
      isRequired: option.mandatory,
    })),
  );
  const words = command.registeredArguments.map((argument, index) => ({
    name: `argument ${index + 1}`,
    schema: wordsOf(argument),
    isRequired: argument.required,
  }));
  return [
    { name: ['command', ...path].join(' '), input: objectOf([...flags, ...words]) },
    ...command.commands.flatMap((child) =>
      [child.name(), ...child.aliases()].flatMap((name) => commandsUnder(child, [...path, name])),
    ),
  ];
}

/** A route's input has a field for the query or the body. `ALL` marks a guard, which is no route. */
function routes() {
  const handlers = createApp({ previewOrigins: { frameSource: 'http:' } }).routes.filter(
    ({ method }) => method !== 'ALL',
  );
  const nameOf = ({ method, path }) => `route ${method} ${path}`;
  return [...new Set(handlers.map(nameOf))].map((name) => {
    const readers = handlers.filter((one) => nameOf(one) === name && one.handler.schema).map(({ handler }) => handler);
    return {
      name,
      input: objectOf(
        readers.map(({ source, schema }) => ({
          name: source,
          schema: inputSchemaOf(schema),
          isRequired: source === 'body' || !schema.safeParse({}).success,
        })),
      ),
    };
  });
}

const pages = () => pageRoutes.map((route) => ({ name: `page ${route}` }));

/** tRPC merges a procedure's inputs, when it has several. */
const procedures = () =>
  Object.entries(appRouter._def.procedures).map(([path, { _def: definition }]) => {
    const { type, inputs } = definition;
    const merged = inputs.length === 1 ? inputs[0] : z.object(Object.assign({}, ...inputs.map(({ shape }) => shape)));
    return {
      name: `procedure ${path}`,
      kind: type,
      needsInput: inputs.some((input) => !input.safeParse(undefined).success),
      input: inputs.length > 0 ? inputSchemaOf(merged) : undefined,
    };
  });

const toolCallers = {
  operator: { kind: 'person', role: 'owner' },
  session: { kind: 'agent', seat: null },
  node: { kind: 'agent', seat: { runId: 'run', nodeId: 'a', isOpen: true } },
  coordinator: { kind: 'agent', seat: { runId: 'run', nodeId: null } },
};

const tools = () =>
  Object.entries(toolCallers).flatMap(([caller, actor]) =>
    toolsOf({ coordinator() {} }, actor).map(({ name, schema }) => ({
      name: `${caller} tool ${name}`,
      input: inputSchemaOf(schema),
    })),
  );

const errors = () => Object.entries(httpStatus).map(([code, status]) => ({ name: `error ${code}`, kind: status }));

/** Entries of `{name, kind, needsInput, input, output}`. Input and output are JSON Schemas. */
export function readSurface() {
  const outputs = readOutputSchemas();
  const entries = [
    ...commandsUnder(createProgram()),
    ...routes(),
    ...pages(),
    ...procedures(),
    ...tools(),
    ...errors(),
  ];
  return entries.map((entry) => ({ ...entry, output: outputs[entry.name] }));
}
