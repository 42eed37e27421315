import { expect } from 'vitest';
import { createProgram } from '@/cli/program';
import { test } from '../support/harness.js';
import { runEveryCommand, WITHOUT_REPLY } from './support/command-script.js';
import { readSampleLines, releases } from './support/samples.js';

const commandsUnder = (parent) =>
  parent.commands.flatMap((command) =>
    command.commands.length > 0 ? commandsUnder(command).map((rest) => `${command.name()} ${rest}`) : command.name(),
  );

function lostFields({ command, fields }, replies) {
  const now = replies.find((reply) => reply.command === command)?.fields ?? {};
  return Object.entries(fields).flatMap(([path, type]) => {
    if (!(path in now)) return `${command}: ${path} is gone`;
    return type === null || now[path] === type ? [] : `${command}: ${path} was ${type}, and is now ${now[path]}`;
  });
}

test('every command runs, and its --json reply keeps the fields of every release', { timeout: 300_000 }, async ({
  scratch,
}) => {
  const replies = await runEveryCommand(scratch);
  const released = releases.flatMap((release) => readSampleLines(release, 'replies.jsonl'));
  expect(released.flatMap((reply) => lostFields(reply, replies))).toEqual([]);

  const covered = [...replies.map(({ command }) => command), ...WITHOUT_REPLY];
  const notRun = commandsUnder(createProgram()).filter((command) => !covered.includes(command));
  expect(notRun, 'Add each new command to command-script.js').toEqual([]);
});
