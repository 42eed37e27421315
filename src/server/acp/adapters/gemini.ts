import type { ContentBlock, RequestPermissionRequest, SessionUpdate } from '@agentclientprotocol/sdk';
import type { ReportedEnding } from '@/domain/turn-ending';
import { type AgentUpdate, isCallUpdate, replyText } from '../agent-update';
import { BuiltInAdapter, isOutput } from './built-in';

const MODE_UPDATE = /^\[MODE_UPDATE\] (\w+)$/;
const RETRY = /^\[Retry (?<attempt>\d+)\/(?<attempts>\d+)\] (?<reason>[A-Z_]+)\. /;
const PLAN_APPROVAL = /^Requesting plan approval for: (.+)$/;
const LINKED_FILE = /^resolve-prompt-(.+)-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const REMEMBERED_PLANS = 10;

export class GeminiAdapter extends BuiltInAdapter {
  /** Why it is on its last try for a usable reply, such as SAFETY_BLOCKED. If that fails too, it says `end_turn`. */
  private lastTryBecause: string | null = null;
  /** The Markdown files that it wrote last, by path. It asks to have a plan approved by naming its file. */
  private readonly plans = new Map<string, string>();

  override beginTurn(prompt: ContentBlock[]) {
    super.beginTurn(prompt);
    this.lastTryBecause = null;
  }

  /** It drops every image from a prompt that has a link, but does show its model a linked image. */
  override translatePrompt(prompt: ContentBlock[]) {
    if (!prompt.some(({ type }) => type === 'resource_link')) return prompt;
    return prompt.map(
      (block): ContentBlock =>
        block.type === 'image' && block.uri ? { type: 'resource_link', name: 'image', uri: block.uri } : block,
    );
  }

  override translateRequest(request: RequestPermissionRequest): RequestPermissionRequest {
    const { toolCall } = request;
    // A command's title is the command, which must not pass for a plan.
    const planPath = toolCall.kind === 'other' && PLAN_APPROVAL.exec(toolCall.title ?? '')?.[1];
    if (planPath) {
      const plan = this.plans.get(planPath) ?? `The plan is in ${planPath}`;
      return { ...request, toolCall: { ...toolCall, kind: 'switch_mode', rawInput: { plan } } };
    }
    // Of a file that the prompt links to outside the workspace, only the call's id has the path.
    const path = toolCall.kind === 'read' && LINKED_FILE.exec(toolCall.toolCallId)?.[1];
    return path ? { ...request, toolCall: { ...toolCall, locations: [{ path }] } } : request;
  }

  protected override rewrite(update: SessionUpdate): AgentUpdate[] {
    const currentModeId = MODE_UPDATE.exec(replyText(update) ?? '')?.[1];
    if (currentModeId) return [{ sessionUpdate: 'current_mode_update', currentModeId }];
    if (isOutput(update)) this.lastTryBecause = null;
    if (update.sessionUpdate === 'agent_thought_chunk' && update.content.type === 'text') {
      const { attempt, attempts, reason } = RETRY.exec(update.content.text)?.groups ?? {};
      if (reason && Number(attempt) + 1 >= Number(attempts)) this.lastTryBecause = reason;
    }
    if (isCallUpdate(update) && update.status === 'completed') {
      for (const item of update.content ?? []) if (item.type === 'diff') this.rememberPlan(item.path, item.newText);
    }
    return [update];
  }

  protected override hiddenEnding(): ReportedEnding | null {
    if (!this.lastTryBecause) return null;
    return { kind: 'failed', cause: `The model gave no usable reply (${this.lastTryBecause}).` };
  }

  private rememberPlan(path: string, text: string) {
    if (!path.endsWith('.md')) return;
    this.plans.delete(path);
    this.plans.set(path, text);
    const [oldest = ''] = this.plans.keys();
    if (this.plans.size > REMEMBERED_PLANS) this.plans.delete(oldest);
  }
}
