import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { AppError } from '@/domain/error';
import { clientNames, type ImportStatus, type LogVariables, logVariables } from '@/domain/observed';
import { costBasisText, describeCost, describeUsage, type Price, tokenKinds, type UsageReport } from '@/domain/usage';
import { type Api, callServer } from './client';
import { columns } from './output';
import { describeScoreboard, type ScoreboardGrouping, scoreboardGroupings } from './scoreboard';
import { describeTask } from './task-output';

const PROGRESS_MS = 500;
const groupings = {
  day: 'byDay',
  model: 'byModel',
  agent: 'byAgent',
  task: 'byTask',
  person: 'byPerson',
  repository: 'byRepository',
} as const;

interface PeriodOptions {
  from?: string;
  to?: string;
}

const count = (amount: number) => amount.toLocaleString('en');

/** This shell's log variables, as absolute paths: the server may have another environment and working directory. */
function ownVariables(): LogVariables {
  const absolute = (folder: string) => (folder.trim() ? resolve(folder.trim()) : []);
  return Object.fromEntries(
    logVariables.flatMap((name) => {
      const value = process.env[name];
      return value
        ? [[name, (name === 'CLAUDE_CONFIG_DIR' ? value.split(',') : [value]).flatMap(absolute).join()]]
        : [];
    }),
  );
}

export async function importLogs(api: Api, { isOnboarding = false } = {}) {
  const showProgress = async () => {
    const { progress } = await api.usage.status.query();
    if (progress) process.stderr.write(`\rReading logs: ${progress.done} of ${progress.total}\r`);
  };
  const timer = process.stderr.isTTY ? setInterval(() => showProgress().catch(() => {}), PROGRESS_MS) : undefined;
  const status = await api.usage.import
    .mutate({ variables: ownVariables(), isOnboarding })
    .finally(() => clearInterval(timer));
  return { ...(await api.usage.report.query({})), ...status };
}

export function describeImport(imported: UsageReport & ImportStatus) {
  const { sources, sessions, problems, malformedLines, unreadable, uncertain } = imported;
  return [
    columns(
      sources.map(({ client, folders, logs }) => [
        clientNames[client],
        folders.length > 0 ? `${count(logs)} logged in ${folders.join(', ')}` : 'not found',
      ]),
    ),
    `\nSessions: ${count(sessions)}. ${sessions > 0 ? describeUsage({ ...imported, tokens: imported.totals }) : ''}`,
    uncertain > 0 && `Forks whose own usage is uncertain: ${count(uncertain)}.`,
    malformedLines + unreadable > 0 &&
      `Skipped: ${count(malformedLines)} malformed or overlong lines, ${count(unreadable)} unreadable logs.`,
    ...problems.map(({ path, error, malformedLines: lines }) => `  ${path}: ${error ?? `${count(lines)} skipped`}`),
  ]
    .filter(Boolean)
    .join('\n');
}

function describeReport(report: UsageReport, by: keyof typeof groupings) {
  if (report.basis === 'unknown') return 'No usage yet. "taskproof usage import" reads your agents’ logs.';
  const { costPerTask, costBasis, priced } = report.verified;
  const unlisted = report.tasks - report.byTask.length;
  return [
    columns([
      [by.toUpperCase(), 'INPUT', 'CACHE WRITE', 'CACHE READ', 'OUTPUT', 'COST', 'BASIS'],
      ...report[groupings[by]].map((group) => [
        group.label || `(no ${by})`,
        ...tokenKinds.map((kind) => (group.tokens ? count(group.tokens[kind]) : 'unknown')),
        describeCost(group),
        group.cost ? group.costBasis : '',
      ]),
    ]),
    by === 'task' && unlisted > 0 && `And ${count(unlisted)} more. "taskproof usage export" has them all.`,
    `\n${describeUsage({ ...report, tokens: report.totals })}`,
    costPerTask !== null &&
      `A verified task costs ${costPerTask.toFixed(2)} USD, over ${priced} of them: ${costBasisText[costBasis]}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function dollars(value: string) {
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give US dollars for a million tokens, such as 1.25.');
}

function changePrice(api: Api, model: string, { reset, ...given }: Partial<Price> & { reset?: boolean }) {
  const { input, output, cacheRead, cacheWrite } = given;
  if (reset) return api.usage.savePrice.mutate({ model, price: null });
  if (tokenKinds.every((kind) => given[kind] === undefined)) return api.usage.price.query({ model });
  if (input === undefined || output === undefined) throw new AppError('validation', 'Give both --input and --output.');
  const price = { input, output, cacheRead: cacheRead ?? input, cacheWrite: cacheWrite ?? input };
  return api.usage.savePrice.mutate({ model, price });
}

export function addUsageCommands(program: Command) {
  const usage = program.command('usage').description('read agents’ logs, and see what the work cost');
  const overPeriod = (name: string) =>
    usage
      .command(name)
      .option('--from <day>', 'the first day, such as 2026-01-31')
      .option('--to <day>', 'the last day');

  usage
    .command('import')
    .description('read the logs of Claude Code, Codex, Gemini CLI and OpenCode, and keep reading them')
    .action((_options, command) => callServer(command, importLogs, describeImport));

  usage
    .command('off')
    .description('stop reading logs; what was imported stays')
    .action((_options, command) =>
      callServer(
        command,
        (api) => api.usage.turnOff.mutate(),
        () => 'Logs are no longer read.',
      ),
    );

  overPeriod('report')
    .description('show tokens and cost, by default over all time')
    .addOption(new Option('--by <grouping>').choices(Object.keys(groupings)).default('model'))
    .action(({ from, to, by }: PeriodOptions & { by: keyof typeof groupings }, command) =>
      callServer(
        command,
        (api) => api.usage.report.query({ from, to }),
        (report) => describeReport(report, by),
      ),
    );

  overPeriod('scoreboard')
    .description('show how often each agent and model was verified at the first try, or contradicted, and at what cost')
    .addOption(new Option('--by <grouping>').choices(scoreboardGroupings).default('agent'))
    .action(({ from, to, by }: PeriodOptions & { by: ScoreboardGrouping }, command) =>
      callServer(
        command,
        (api) => api.usage.scoreboard.query({ from, to }),
        (scoreboard) => describeScoreboard(scoreboard, by),
      ),
    );

  overPeriod('export')
    .description('print usage as CSV')
    .option('--scoreboard', 'print the scoreboard instead')
    .action(({ from, to, scoreboard }: PeriodOptions & { scoreboard?: boolean }, command) =>
      callServer(
        command,
        async (api) => ({ csv: await api.usage[scoreboard ? 'scoreboardCsv' : 'csv'].query({ from, to }) }),
        ({ csv }) => csv.trimEnd(),
      ),
    );

  usage
    .command('price <model>')
    .description('show or set a model’s price, in US dollars for a million tokens')
    .option('--input <dollars>', '', dollars)
    .option('--output <dollars>', '', dollars)
    .option('--cache-read <dollars>', '(default: as input)', dollars)
    .option('--cache-write <dollars>', '(default: as input)', dollars)
    .option('--reset', 'go back to the price table')
    .action((model: string, options, command) =>
      callServer(
        command,
        async (api) => changePrice(api, model, options),
        ({ price }) => (price ? columns(tokenKinds.map((kind) => [kind, `${price[kind]}`])) : `${model} is unpriced.`),
      ),
    );

  usage
    .command('sessions <task>')
    .description('list the logged sessions that count for a task')
    .action((taskId: string, _options, command) =>
      callServer(
        command,
        async (api) => ({ items: await api.observed.list.query({ taskId }) }),
        ({ items }) =>
          columns([
            ['ID', 'CLIENT', 'TIE', 'TITLE'],
            ...items.map(({ id, client, tie, title }) => [id, client, tie, title]),
          ]),
      ),
    );

  usage
    .command('link <task> <to-task>')
    .description('count an observed task as the continuation of another')
    .action((taskId: string, toTaskId: string, _options, command) =>
      callServer(command, (api) => api.observed.link.mutate({ taskId, toTaskId }), describeTask),
    );

  usage
    .command('unlink <task> <session>')
    .description('give a linked session its own task again')
    .action((taskId: string, observedId: string, _options, command) =>
      callServer(command, (api) => api.observed.unlink.mutate({ taskId, observedId }), describeTask),
    );

  usage
    .command('rename <task> <title>')
    .description('rename a task; the client’s title no longer replaces it')
    .action((taskId: string, title: string, _options, command) =>
      callServer(command, (api) => api.tasks.edit.mutate({ taskId, title }), describeTask),
    );

  usage
    .command('continue <task>')
    .description('open an observed session as a chat here, in the folder where it ran')
    .action((taskId: string, _options, command) =>
      callServer(command, (api) => api.observed.continueHere.mutate({ taskId }), describeTask),
    );
}
