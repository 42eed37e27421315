import { phrase } from '@/domain/phrase';
import type { SkipReason } from '@/domain/workflow-file';
import { freeName } from '../../workflows/workflows';
import { messageAt, refusalAt } from '../format/file-position';
import { isMapping, withoutLines } from '../format/located';
import type { KnownAgents } from '../format/read-profile';
import { readWorkflow } from '../format/read-workflow';
import type { Candidate, Offer } from '../import-plan';
import { parseCell, portableSteps } from './portable-steps';
import type { KandevTables, Row } from './tables';

const nameOf = (row: Row) => String(row.name ?? '').trim();

function templateSteps(template: Row) {
  const position = { workflow: nameOf(template) };
  const steps = parseCell(template.steps, 'steps', position) ?? [];
  if (Array.isArray(steps) && steps.every(isMapping)) return steps;
  throw refusalAt(position, phrase`steps must be a list of mappings.`);
}

/** Kandev's names are not unique: each of its workspaces, and its templates, may use the same one. */
const numbered = (number: number) => (number === 1 ? '' : ` (${number})`);

/** A Kandev database's workflows, then its templates, which become workflows too. */
export function offerKandevRows(tables: KandevTables, { agents, all }: { agents: KnownAgents; all: boolean }): Offer {
  const entries = [
    ...tables.workflows.map((row) => ({
      row,
      origin: `workflow ${row.id}`,
      isBuiltIn: Boolean(row.hidden || row.is_system),
      readSteps: () => tables.steps.filter((step) => step.workflow_id === row.id),
    })),
    ...tables.templates.map((row) => ({
      row,
      origin: `template ${row.id}`,
      isBuiltIn: Boolean(row.is_system),
      readSteps: () => templateSteps(row),
    })),
  ];

  const taken: string[] = [];
  // People's own come first, so that they keep their names whether or not the built-in ones are asked for.
  const workflows = entries
    .toSorted((a, b) => Number(a.isBuiltIn) - Number(b.isBuiltIn))
    .map(({ row, origin, isBuiltIn, readSteps }, index): Candidate => {
      const name = nameOf(row);
      if (isBuiltIn && !all) return leftOut(name, origin, 'built_in');
      const rows = readSteps();
      if (rows.length === 0) return leftOut(name, origin, 'no_steps');

      const steps = portableSteps(rows, name || index + 1);
      const portable = { name, description: row.description ?? null, prompt: row.prompt ?? null, steps };
      const { draft, warnings } = readWorkflow(withoutLines(portable), index + 1, { version: 2, agents });
      if (row.agent_profile_id) {
        warnings.push(
          messageAt({ workflow: name }, 'Its agent profile is not imported. Choose an agent in the editor.'),
        );
      }
      const ownName = freeName(name, taken, numbered);
      taken.push(ownName);
      if (ownName !== name) {
        warnings.push(messageAt({ workflow: name }, `The database has this name twice, so this one is "${ownName}".`));
      }
      return { draft: { ...draft, name: ownName }, warnings, origin };
    });
  return { workflows, warnings: [] };
}

const leftOut = (name: string, origin: string, skip: SkipReason): Candidate => ({
  draft: { name, description: '', prompt: '', profile: null, kept: {}, steps: [] },
  warnings: [],
  origin,
  skip,
});
