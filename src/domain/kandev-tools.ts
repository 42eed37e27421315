/** Workflows that are imported from Kandev name its MCP tools in their prompts. An agent has these ones here too. */
export const kandevToolNames = [
  'step_complete_kandev',
  'move_task_kandev',
  'list_workflow_steps_kandev',
  'create_task_plan_kandev',
  'get_task_plan_kandev',
  'update_task_plan_kandev',
  'delete_task_plan_kandev',
];

/** Kandev's tools that a prompt names and an agent does not have here. A client's `mcp__server__` prefix is ignored. */
export function missingKandevTools(prompt: string) {
  const named = (prompt.match(/\b\w+_kandev\b/g) ?? []).map((word) => word.replace(/^mcp__\w+?__/, ''));
  return [...new Set(named)].filter((name) => !kandevToolNames.includes(name));
}
