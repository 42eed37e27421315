import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { waitsForPerson } from '@/domain/step-rules';
import { outlineOf } from '@/domain/workflow-file';
import { decodeWorkflowFile } from '@/domain/workflow-file-text';
import { readWorkflowFile } from './read-file';
import { writeWorkflowFile } from './write-file';

const agents = [{ id: 'claude', name: 'Claude Code', model: null, mode: null }];
const sample = (name: string) => readFileSync(`test/samples/workflows/${name}.yml`, 'utf8');
const read = (text: string) => readWorkflowFile(text, agents);

/** The first step is on line 6. */
const file = (steps: string[], version = 1) =>
  `version: ${version}\ntype: kandev_workflow\nworkflows:\n  - name: W\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;
const only = (...steps: string[]) => read(file(steps)).workflows[0];
const completing = (text: string) =>
  read(text).workflows.map(({ draft }) => outlineOf(draft).find(({ completes }) => completes)?.name);

describe('completion', () => {
  test('version 1 infers it from the greatest position and the name, unless it is written', () => {
    expect(completing(sample('v1-mixed'))).toEqual(['DONE', undefined, undefined]);
    expect(read(sample('v1-mixed')).workflows[1].draft.steps[1].completeTaskOnEnter).toBe(false);
  });

  test('a dormant flag stays, and an unknown action is one warning', () => {
    const [{ draft, warnings }] = read(sample('v2-dormant')).workflows;
    expect(draft.steps.map((step) => step.completeTaskOnEnter)).toEqual([false, true, true]);
    expect(warnings).toEqual([expect.stringMatching(/^Workflow "Release", step "Build", line 10: .*"queue_run"/)]);
    expect(writeWorkflowFile(draft).yaml).toMatch(/type: queue_run\s+config:\s+target: primary/);
  });

  test.each(['null', '', '"true"', '1', 'yes', '[]'])('the flag %j is refused in every version', (flag) => {
    for (const version of [1, 2, 3]) {
      expect(() => read(file([`{ name: A, complete_task_on_enter: ${flag} }`], version))).toThrow('true or false');
    }
  });
});

test('positions become order, and references ids', () => {
  const { steps } = only(
    '{ name: C, position: 70, is_start_step: true, pull_from_step_position: -5 }',
    '{ name: A, position: -5, events: { on_timer: [{ type: move_to_step, config: { step_position: 70 } }] } }',
    '{ name: B, is_start_step: true }',
  ).draft;
  expect(steps.map(({ name, isStart }) => [name, isStart])).toEqual([
    ['A', false],
    ['B', true],
    ['C', false],
  ]);
  expect(steps[2].pullFromStepId).toBe(steps[0].id);
  expect(steps[0].events).toEqual({ on_timer: [{ type: 'move_to_step', stepId: steps[2].id }] });
});

test('approval stands in either place, and an unknown guard waits for a person', () => {
  const moves = [
    'requires_approval: true',
    'config: { requires_approval: true }',
    'config: { wait_for_quorum: 2 }',
    '',
  ];
  const { draft, warnings } = only(
    `{ name: A, events: { on_turn_complete: [${moves.map((move) => `{ type: move_to_next, ${move} }`)}] } }`,
  );
  expect(draft.steps[0].events.on_turn_complete.map(waitsForPerson)).toEqual([true, true, true, false]);
  expect(warnings).toEqual([expect.stringMatching(/wait_for_quorum.*waits for a person/)]);
});

test('a move can need all subtasks completed', () => {
  const move = '{ type: move_to_next, config: { only_if_all_completed: true } }';
  const { draft, warnings } = only(`{ name: A, events: { on_children_completed: [${move}] } }`);
  expect(draft.steps[0].events.on_children_completed).toEqual([{ type: 'move_to_next', onlyIfAllCompleted: true }]);
  expect(warnings).toEqual([]);
  expect(writeWorkflowFile(draft).yaml).toContain('only_if_all_completed: true');
});

test('a prompt that names a tool of Kandev’s that is missing here is one warning', () => {
  const prompt = 'Call mcp__kandev__move_task_kandev, or show_walkthrough_kandev. Then `show_walkthrough_kandev`.';
  expect(only(`{ name: A, prompt: "${prompt}" }`).warnings).toEqual([
    expect.stringContaining('step "A", line 6: The prompt names the tool "show_walkthrough_kandev"'),
  ]);
});

test('what is unknown is one warning each, and is exported again', () => {
  const text = `version: 3
type: kandev_workflow
workflows:
  - name: W
    __proto__: { polluted: true }
    agent_profile: { agent_name: claude-acp, config_options: { effort: high } }
    steps:
      - name: A
        complete_task_on_enter: false
        constructor: 1
        agent_profile: { agent_name: Nobody }
        events:
          on_exit: [{ type: auto_start_agent }, { type: set_session_mode, note: x, config: { mode: m, why: y } }]
          toString: [{ type: shout, config: { to: all } }]
          on_cron: { every: day }
`;
  const [{ draft, warnings }] = read(text).workflows;
  expect(warnings.map((warning) => /: [^"]*"(\w+)"/.exec(warning)?.[1]).sort()).toEqual(
    'Nobody __proto__ auto_start_agent config_options constructor note on_cron toString why'.split(' '),
  );
  const { document, yaml } = writeWorkflowFile(draft);
  for (const kept of ['"__proto__":{"polluted":true}', '"effort":"high"', '"on_cron":{"every":"day"}', '"why":"y"']) {
    expect(JSON.stringify(document)).toContain(kept);
  }
  expect(writeWorkflowFile(read(yaml).workflows[0].draft).document).toEqual(document);
  expect({}).not.toHaveProperty('polluted');
});

describe('ordinary files', () => {
  const plain = sample('v1-mixed');
  const drafts = (text: string) => read(text).workflows.map(({ draft }) => draft);

  test.each([
    ['a byte-order mark', `\uFEFF${plain}`],
    ['UTF-16, as PowerShell writes it', decodeWorkflowFile(Buffer.from(`\uFEFF${plain}`, 'utf16le'))],
    ['big-endian UTF-16', decodeWorkflowFile(Buffer.from(`\uFEFF${plain}`, 'utf16le').swap16())],
    ['CRLF', plain.replaceAll('\n', '\r\n')],
    ['CR', plain.replaceAll('\n', '\r')],
    ['document markers', `%YAML 1.1\n---\n${plain}---\n# the end\n`],
    ['quoted numbers', plain.replace(/(version|position): (\d+)/g, '$1: "$2"')],
    ['a word for true', plain.replace('is_start_step: true', 'is_start_step: Yes')],
  ])('%s', (_, text) => expect(drafts(text)).toEqual(drafts(plain)));

  test('names stay as they are spelled, and null is empty', () => {
    const { draft, warnings } = only(
      '{ name: 1.10, color: 000000, prompt: null, events: null, agent_profile: ~, wip_limit: null }',
      '{ name: true, position: 1, events: { on_enter: null, on_exit: [{ type: disable_plan_mode, config: null }] } }',
    );
    expect(draft.steps).toMatchObject([
      { name: '1.10', color: '000000', prompt: '', profile: null, wipLimit: 0 },
      { name: 'true', events: { on_exit: [{ type: 'disable_plan_mode' }] } },
    ]);
    expect(warnings).toEqual([]);
  });

  test('a hundred steps merge one anchor, and their own keys win', () => {
    const rest = Array.from({ length: 99 }, (_, index) => `{ name: S${index}, <<: *base, position: ${index + 1} }`);
    const { steps } = only('&base { name: A, position: 0, wip_limit: 3 }', ...rest).draft;
    expect(steps.at(-1)).toMatchObject({ name: 'S98', wipLimit: 3, kept: {} });
  });
});

describe('refusals', () => {
  const move = (config: string) => `events: { on_enter: [{ type: move_to_step, config: { ${config} } }] }`;

  test.each([
    [sample('v2-missing-flag'), 'Workflow "Incomplete", step "Build", line 6: complete_task_on_enter is missing'],
    [sample('v1-null-flag'), 'Workflow "Broken", step "Done", line 9: complete_task_on_enter must be'],
    [file(['{ name: A }'], 4), 'Line 1: version must be'],
    [file(['{ name: A }']).replace('kandev_workflow', 'other'), 'Line 2: This is not a workflow file'],
    [file(['{ name: A }']).replace('name: W', 'name: " "'), 'Workflow 1, line 4: The workflow needs a name'],
    [file([]), 'Workflow "W", line 4: The workflow needs at least one step'],
    [file(['{ name: A }', '{ position: 1 }']), 'Workflow "W", step 2, line 7: The step needs a name'],
    [file(['{ name: A }', '{ name: B }']), 'step "B", line 7: The step "A" has position 0 too'],
    [file([`{ name: A, ${move('step_position: 9')} }`]), 'step "A", line 6: step_position is 9, but no step'],
    [file([`{ name: A, ${move('')} }`]), 'step "A", line 6: move_to_step needs a step_position'],
    [file(['{ name: A, pull_from_step_position: 0 }']), 'step "A", line 6: Its feeders form a cycle'],
    [file(['name: A\n        wip_limit: -1']), 'step "A", line 7: wip_limit must not be negative'],
    [file(['{ name: A, position: 1.5 }']), 'position must be a whole number'],
    [file(['{ name: A, prompt: [x] }']), 'prompt must be text'],
    [file([`{ name: A, prompt: ${'x'.repeat(64_001)} }`]), 'limit of 64,000 characters'],
    [file(['{ name: A, name: B }']), 'Line 6: The key "name" is written twice'],
    [file(['{ name: "A\\0" }']), 'Line 6: The text contains a NUL'],
    [file(['{ name: A']), 'not valid YAML or JSON'],
    [`${sample('v1-mixed')}---\na: 1`, 'Line 23: A second document'],
    [file(['{ name: A }']).replace(' 1', '\u00A01'), 'The line reads "version:<no-break space>1"'],
    ['# nothing', 'The file is empty'],
  ])('case %#', (text, message) => expect(() => read(text)).toThrow(message));

  const levels = (line: (level: number) => string) => Array.from({ length: 60 }, (_, level) => line(level)).join('\n');

  test.each([
    ['size', 'é'.repeat(600_000), 'limit of 1 MB'],
    ['aliases', `a0: &a0 []\n${levels((n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`)}`, 'aliases'],
    ['merges', `a0: &a0 { k: v }\n${levels((n) => `a${n + 1}: &a${n + 1} { <<: [*a${n}, *a${n}] }`)}`, 'aliases'],
    ['one long list', `[${'a,'.repeat(500_000)}]`, 'limit of 100,000 tokens'],
    ['one long block', '- a\n'.repeat(250_000), 'limit of 100,000 tokens'],
    ['a circle', 'a: &a [*a]', 'names no anchor'],
    ['nesting', '['.repeat(1_000_000), 'nested deeper'],
    ['nested blocks', '- '.repeat(500_000), 'nested deeper'],
    ['nesting by alias', `a0: &a0 []\n${levels((n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`, 'nested deeper'],
  ])('excess is refused: %s', (_, text, message) => expect(() => read(text)).toThrow(message));

  test('another encoding is refused, not misread', () => {
    expect(() => decodeWorkflowFile(Buffer.from('name: Café', 'latin1'))).toThrow('Save it as UTF-8');
  });
});
