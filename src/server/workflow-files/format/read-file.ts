import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { WORKFLOW_FILE_TYPE } from '@/domain/workflow-file';
import { Fields } from './fields';
import { parseText } from './parse-text';
import type { KnownAgents } from './read-profile';
import { readWorkflow } from './read-workflow';

const VERSIONS = [1, 2, 3];

/** Every workflow of a file, or a refusal of them all. Its own `warnings` are those that concern no workflow. */
export function readWorkflowFile(text: string, agents: KnownAgents) {
  const warnings: string[] = [];
  const fields = new Fields(parseText(text), { warnings }, phrase`A workflow file`);
  if (fields.raw('type')?.value !== WORKFLOW_FILE_TYPE) {
    throw fields.refusal(phrase`This is not a workflow file: its type must be ${WORKFLOW_FILE_TYPE}.`, 'type');
  }
  const version = fields.integer('version') ?? 0;
  if (!VERSIONS.includes(version))
    throw fields.refusal(phrase`version must be one of ${VERSIONS.join(', ')}.`, 'version');
  const nodes = fields.list('workflows', limits.workflowsPerProject);
  if (nodes.length === 0) throw fields.refusal(phrase`The file lists no workflows.`, 'workflows');
  fields.rest('It belongs to no workflow, and is left out.');
  return { warnings, workflows: nodes.map((node, index) => readWorkflow(node, index + 1, { version, agents })) };
}
