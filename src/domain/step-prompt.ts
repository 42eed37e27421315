import { type TaskIssue, titleForAgent } from './intake';
import type { Step, WorkflowDraft } from './workflow';

/** What a step sends to its agent. It is filled in one pass, so a placeholder in a task's own text stays text. */
export function stepPrompt(
  workflow: Pick<WorkflowDraft, 'prompt'>,
  step: Pick<Step, 'prompt'>,
  task: { id: string; title: string; prompt: string; issue?: TaskIssue | null },
  entryNumber: number,
) {
  const values: Record<string, string> = {
    '{{task_prompt}}': task.prompt,
    '{task_id}': task.id,
    '{task_title}': titleForAgent(task),
    '{step_entry_number}': String(entryNumber),
  };
  return [workflow.prompt.trim(), step.prompt.trim() || '{{task_prompt}}']
    .filter(Boolean)
    .join('\n\n')
    .replace(/\{\{task_prompt\}\}|\{\w+\}/g, (placeholder) => values[placeholder] ?? placeholder);
}
