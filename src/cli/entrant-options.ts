// The flags of `task create` that say who works on the task: its agent's settings, and its rivals in a race.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { AppError } from '@/domain/error';
import { type PickRule, pickRules } from '@/domain/race';
import { readOptions } from './agent-options';
import type { Api } from './client';
import { number } from './option-values';

interface TypedSettings {
  model?: string;
  mode?: string;
  assignments: string[];
}

interface RaceFlags {
  agent?: string;
  pick?: PickRule;
  budgetUsd?: number;
  budgetMinutes?: number;
}

function positive(text: string) {
  if (number(text) <= 0) throw new InvalidArgumentError('It must be more than 0.');
  return number(text);
}

async function readSettings(api: Api, agentId: string | undefined, { model, mode, assignments }: TypedSettings) {
  const options = agentId && assignments.length > 0 ? await readOptions(api, agentId, assignments) : undefined;
  const settings = { model, mode, options };
  return Object.values(settings).some((value) => value !== undefined) ? settings : undefined;
}

/** A setting belongs to the agent named before it. So no model's id has to be told apart from a separator. */
export class EntrantOptions {
  private readonly own: TypedSettings = { assignments: [] };
  private readonly rivals: (TypedSettings & { agentId: string })[] = [];
  private lastNamed = this.own;

  constructor(private readonly command: Command) {
    command
      .option('--race <agent>', 'give the task to this agent too, and compare the results; can be repeated')
      .option('--model <id>', 'the model of the --agent or --race before it')
      .option('--mode <id>', 'the mode of the --agent or --race before it')
      .option(
        '--option <id=value>',
        'an option of the --agent or --race before it, such as effort=high; can be repeated',
      )
      .addOption(
        new Option(
          '--pick <rule>',
          'who wins the race: the one you keep (the default), the best, the first verified, or that with one entrant at a time',
        ).choices(pickRules),
      )
      .option('--budget-usd <dollars>', 'stop the race once its entrants have reported this cost in all', positive)
      .option('--budget-minutes <minutes>', 'stop the race this long after its start', positive)
      .hook('preAction', () => this.refuseRulesWithoutRace());
    this.followOrder();
  }

  /** The fields of a new task that these flags give. */
  async read(api: Api) {
    const { agent, pick, budgetUsd: costUsd, budgetMinutes } = this.command.opts<RaceFlags>();
    const rivals = await Promise.all(
      this.rivals.map(async ({ agentId, ...typed }) => ({
        agentId,
        settings: await readSettings(api, agentId, typed),
      })),
    );
    const budget = { costUsd, wallClockSeconds: budgetMinutes && Math.ceil(budgetMinutes * 60) };
    return {
      settings: await readSettings(api, agent, this.own),
      race: rivals.length > 0 ? { rivals, pick, budget } : undefined,
    };
  }

  /** Commander's parsed options do not keep the order of different flags. Its events do. */
  private followOrder() {
    const { command } = this;
    command.on('option:agent', () => {
      this.lastNamed = this.own;
    });
    command.on('option:race', (agentId: string) => {
      const rival = { agentId, assignments: [] };
      this.rivals.push(rival);
      this.lastNamed = rival;
    });
    command.on('option:option', (assignment: string) => this.lastNamed.assignments.push(assignment));
    for (const setting of ['model', 'mode'] as const) {
      command.on(`option:${setting}`, (id: string) => {
        if (this.lastNamed[setting] !== undefined)
          throw new AppError('validation', `One agent has --${setting} twice. Put each after its --agent or --race.`);
        this.lastNamed[setting] = id;
      });
    }
  }

  private refuseRulesWithoutRace() {
    if (this.rivals.length > 0) return;
    const { pick, budgetUsd, budgetMinutes } = this.command.opts<RaceFlags>();
    const flag = (pick && '--pick') || (budgetUsd && '--budget-usd') || (budgetMinutes && '--budget-minutes');
    if (flag) throw new AppError('validation', `${flag} is for a race. Name another agent with --race.`);
  }
}
