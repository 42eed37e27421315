import { messageOf } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Json } from '@/domain/workflow';
import { type FilePosition, quoted, refusalAt } from '../format/file-position';
import { isMapping } from '../format/located';
import { parseText } from '../format/parse-text';
import { COMPLETION_FLAG, impliesCompletion } from '../format/read-workflow';
import type { Row } from './tables';

const FLAGS = [
  'is_start_step',
  'allow_manual_move',
  'show_in_command_panel',
  'auto_advance_requires_signal',
  'cancel_triggers_turn_complete',
  COMPLETION_FLAG,
];
const JSON_COLUMNS = ['events', 'agent_profile'];
const BOOKKEEPING = ['id', 'workflow_id', 'pull_from_step_id', 'created_at', 'updated_at'];

/** Kandev gives this stage to every step that has no other. */
const isUsualStage = (column: string, cell: Json) => column === 'stage_type' && cell === 'custom';

export function parseCell(cell: Json | undefined, column: string, filePosition: FilePosition): Json {
  if (typeof cell !== 'string') return cell ?? null;
  if (['', 'null'].includes(cell.trim())) return null;
  try {
    return parseText(cell).value;
  } catch (error) {
    throw refusalAt(filePosition, phrase`Its ${column} cannot be read. ${messageOf(error)}`);
  }
}

/** Rows, or a template's steps, as the steps of a version 2 file. */
export function portableSteps(rows: Row[], workflow: FilePosition['workflow']): Row[] {
  const filePositionOf = (row: Row) => ({ workflow, step: String(row.name ?? '').trim() || rows.indexOf(row) + 1 });
  const positionOf = (row: Row) => {
    const position = row.position ?? 0;
    if (typeof position !== 'number') throw refusalAt(filePositionOf(row), phrase`position must be a whole number.`);
    return position;
  };
  const greatest = rows.reduce((most, row) => Math.max(most, positionOf(row)), -Infinity);

  const steps = rows.map((row) => {
    const isLast = positionOf(row) === greatest;
    const implied = isLast && impliesCompletion(String(row.name ?? ''));
    const step: Row = { [COMPLETION_FLAG]: implied, ...portableCells(row, filePositionOf(row)) };
    return { row, step, completes: isLast && step[COMPLETION_FLAG] === true };
  });
  // Several steps may share the greatest position. Of those, one that completes tasks is put last.
  const ordered = steps.toSorted(
    (a, b) => positionOf(a.row) - positionOf(b.row) || Number(a.completes) - Number(b.completes),
  );

  return ordered.map(({ row, step }, position) => {
    const find = (key: string, value: Json) => {
      const index = ordered.findIndex((other) => other.row[key] === value);
      if (index >= 0) return index;
      throw refusalAt(
        filePositionOf(row),
        phrase`It refers to the step ${quoted(String(value))}, which is not in the workflow.`,
      );
    };
    const feeder = renumbered(row.pull_from_step_id, row.pull_from_step_position, find);
    return { ...step, position, pull_from_step_position: feeder, events: portableEvents(step.events ?? null, find) };
  });
}

type Find = (key: 'id' | 'position', value: Json) => number;

function renumbered(id: Json | undefined, position: Json | undefined, find: Find) {
  if (id) return find('id', id);
  return position === undefined || position === null ? null : find('position', position);
}

/** Every row has every column, so one that holds nothing is left out, and earns no warning. */
function portableCells(row: Row, filePosition: FilePosition): Row {
  const cells = Object.entries(row).flatMap(([column, cell]): [string, Json][] => {
    if (FLAGS.includes(column)) return [[column, cell === 0 || cell === 1 ? cell === 1 : cell]];
    if (JSON_COLUMNS.includes(column)) return [[column, parseCell(cell, column, filePosition)]];
    return BOOKKEEPING.includes(column) || !cell || isUsualStage(column, cell) ? [] : [[column, cell]];
  });
  return Object.fromEntries(cells);
}

/** What has the wrong shape is passed on, for the reader to refuse. */
function portableEvents(events: Json, find: Find): Json {
  if (!isMapping(events)) return events;
  const portableAction = (action: Json) => {
    if (!isMapping(action) || action.type !== 'move_to_step' || !isMapping(action.config)) return action;
    const { step_id: id, step_position: position, ...config } = action.config;
    return { ...action, config: { ...config, step_position: renumbered(id, position, find) } };
  };
  return Object.fromEntries(
    Object.entries(events).map(([name, list]) => [name, Array.isArray(list) ? list.map(portableAction) : list]),
  );
}
