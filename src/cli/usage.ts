import { type Command, InvalidArgumentError, Option } from 'commander';
import { AppError } from '@/domain/error';
import { type Price, tokenKinds } from '@/domain/usage';
import { type Api, callServer } from './client';
import { importLogs } from './import-logs';
import { columns } from './output';
import { describeScoreboard, type ScoreboardGrouping, scoreboardGroupings } from './scoreboard';
import { describeTask } from './task-output';
import { describeImport, describeReport, groupings } from './usage-output';

interface PeriodOptions {
  from?: string;
  to?: string;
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
