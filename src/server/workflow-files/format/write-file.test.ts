import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withStepIds } from '@/domain/step-ids';
import { triggers, type WorkflowDraft } from '@/domain/workflow';
import { workflowTemplates } from '@/domain/workflow-templates';
import { readWorkflowFile } from './read-file';
import { writeWorkflowFile } from './write-file';

const awkward = fc.constantFrom(...'\n\r\t :#-"\'\\{[&*!|>%\x1b\x7f\x85\xa0\u2028\uFEFFé😀a1', '---', '\n\n', '  ');
const text = fc.oneof(
  fc.string({ unit: awkward, maxLength: 20 }),
  fc.constantFrom('null', 'yes', '1.10', '~', '0x1F', '2024-01-01', '<<', '{{task_prompt}}'),
);
const name = text.map((value) => value.trim() || 'Done');
const key = fc.constantFrom('extra', '__proto__', 'constructor', '<<', '7', 'null', 'a: b', '');
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('json'), { maxLength: 2 }),
    fc.dictionary(key, tie('json'), { maxKeys: 2 }),
  ),
}));
const kept = fc.dictionary(key, json, { maxKeys: 2 });
const someKept = fc.dictionary(key, json, { minKeys: 1, maxKeys: 2 });
const profile = fc.option(
  fc.record(
    { agentName: name, model: text, mode: text, kept: someKept },
    { requiredKeys: ['agentName', 'model', 'mode'] },
  ),
);

function step(index: number, count: number, start: number) {
  const idBelow = (limit: number) => fc.nat(limit - 1).map((number) => `position${number}`);
  const approval = fc.constantFrom({}, { requiresApproval: true });
  const core = fc.oneof(
    fc.record({ type: fc.constantFrom('auto_start_agent', 'enable_plan_mode', 'reset_agent_context') }),
    fc.record({ type: fc.constant('set_session_mode'), mode: name }),
    fc.record({ type: fc.constant('unknown'), name }),
    approval.map((fields) => ({ type: 'move_to_next', ...fields })),
    fc.tuple(idBelow(count), approval).map(([stepId, fields]) => ({ type: 'move_to_step', stepId, ...fields })),
  );
  const extras = fc.record({ kept: someKept, keptConfig: someKept }, { requiredKeys: [] });
  const actions = fc.array(
    fc.tuple(core, extras).map(([a, b]) => ({ ...a, ...b })),
    { minLength: 1, maxLength: 2 },
  );
  return fc.record({
    id: fc.constant(`position${index}`),
    name,
    color: text,
    prompt: text,
    profile,
    kept,
    isStart: fc.constant(index === start),
    allowManualMove: fc.boolean(),
    showInCommandPanel: fc.boolean(),
    autoArchiveAfterHours: fc.nat(),
    requiresSignal: fc.boolean(),
    stopCompletesTurn: fc.boolean(),
    wipLimit: fc.nat(),
    pullFromStepId: index === 0 ? fc.constant(null) : fc.option(idBelow(index)),
    completeTaskOnEnter: fc.boolean(),
    events: fc.dictionary(fc.constantFrom(...triggers, 'on_comment', '__proto__'), actions, { maxKeys: 2 }),
  });
}

const workflow = fc.tuple(fc.integer({ min: 1, max: 3 }), fc.nat(3)).chain(([count, start]) => {
  const steps = fc.tuple(...Array.from({ length: count }, (_, index) => step(index, count, start)));
  return fc.record({ name, description: text, prompt: text, profile, kept, steps });
});

const readBack = (file: string) => readWorkflowFile(file, []).workflows[0].draft;
/** Sorted by key. A matcher would take a key named `constructor` for a class. */
const spelled = (value: unknown) =>
  JSON.stringify(
    value,
    (_key, part) =>
      part && typeof part === 'object' && !Array.isArray(part)
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
        : part,
    1,
  );

test('importing an export gives the same workflow, as YAML and as JSON', () => {
  fc.assert(
    fc.property(workflow, (draft) => {
      const { document, yaml } = writeWorkflowFile(draft as WorkflowDraft);
      expect(spelled(readBack(yaml))).toBe(spelled(draft));
      expect(spelled(readBack(JSON.stringify(document)))).toBe(spelled(draft));
      expect(yaml).not.toMatch(/[^\P{Cc}\n\t]/u);
    }),
  );
}, 30_000);

test.each(Object.values(workflowTemplates))('$name exports as version 2, and imports without a warning', (template) => {
  const { document, yaml } = writeWorkflowFile(template);
  const ids = new Map(template.steps.map(({ id }, index) => [id, `position${index}`]));
  const draft = { ...template, steps: template.steps.map((one) => withStepIds(one, ids)) };
  expect(document.version).toBe(2);
  expect(readWorkflowFile(yaml, []).workflows).toEqual([{ draft, warnings: [] }]);
});
