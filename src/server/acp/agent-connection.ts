import * as acp from '@agentclientprotocol/sdk';
import { Alarm, type Clock, within } from '@/common/clock';
import { installation } from '@/common/installation';
import { keepTail } from '@/common/output-tail';
import type { FormReply } from '@/domain/agent-form';
import type { OptionValue } from '@/domain/agent-options';
import type { ForkSource } from '@/domain/history';
import { limits, megabytes } from '@/domain/limits';
import type { Setting } from '@/domain/session';
import { storableText } from '@/domain/storable';
import type { HostProcess } from '@/host/host';
import type { Adapter } from './adapters/standard';
import { listenForWork } from './adapters/work-signals';
import { AgentFailure, failureInReply, isRefusal } from './agent-failure';
import type { AgentUpdate } from './agent-update';
import { messageStream } from './message-stream';
import { OfferedSettings } from './offered-settings';
import { pacedOutput } from './paced-output';
import { type SessionTools, toolServer } from './tool-server';
import { readTurnTokens } from './turn-tokens';

const REPLY_MS = 120_000;
const REPLAY_QUIET_MS = 250;
const EXIT_MS = 1000;
const EARLY_NOTICES = 20;

const isUsableId = (id: unknown): id is string => typeof id === 'string' && storableText(id) === id;

export interface AgentHandlers {
  /** Called in the order that the agent sent them, and never for replayed history. */
  update(update: AgentUpdate): void;
  /** What the adapter tells of background work, or of work without a prompt, has changed. */
  workChanged?(): void;
  /** Resolves with the chosen option's id, or null if the request was not answered. */
  requestPermission(request: acp.RequestPermissionRequest, withdrawn: AbortSignal): Promise<string | null>;
  requestForm(request: acp.CreateElicitationRequest, withdrawn: AbortSignal): Promise<FormReply>;
  /** More output is read only once this resolves. */
  caughtUp?(): Promise<void>;
}

export interface Opened {
  providerSessionId: string;
  /** Why the earlier conversation could not be continued, if there was one. */
  lostBecause: string | null;
}

/** One ACP conversation with one agent process. Every call fails with an AgentFailure. */
export class AgentConnection {
  /** Resolves with the cause once the agent is gone, and everything that it sent has been handled. */
  readonly gone: Promise<AgentFailure>;
  readonly settings = new OfferedSettings((method, params) =>
    this.ask(method, { sessionId: this.sessionId, ...params }),
  );
  private readonly connection: acp.ClientConnection;
  private sessionId = '';
  /** Notices are never replayed, so those that come while the conversation opens are kept until it has. */
  private readonly earlyNotices: acp.SessionUpdate[] = [];
  private unanswered: AgentFailure | null = null;
  private isOpen = false;
  private onReplay = () => {};

  constructor(
    child: HostProcess,
    readonly adapter: Adapter,
    private readonly clock: Clock,
    private readonly handlers: AgentHandlers,
  ) {
    const lastWords = keepTail(child.stderr);
    const output = pacedOutput(child, async () => handlers.caughtUp?.());
    // Methods without a handler, such as fs/* and terminal/*, are answered -32601 by the SDK.
    this.connection = listenForWork(acp.client({ name: 'taskproof' }), adapter, () => handlers.workChanged?.())
      .onNotification('session/update', ({ params }) => this.receive(params))
      .onRequest('session/request_permission', async ({ params, signal }) => {
        const optionId = this.isOpen
          ? await handlers.requestPermission(adapter.translateRequest(params), signal)
          : null;
        if (!signal.aborted) adapter.noteAnswer(params, optionId);
        return { outcome: optionId === null ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } };
      })
      .onRequest('elicitation/create', ({ params, signal }) =>
        this.isOpen ? handlers.requestForm(params, signal) : { action: 'cancel' },
      )
      .connect(messageStream(child.stdin, output, (text) => this.receive(text)));

    // A child that left the group can hold the pipe open after the agent has exited.
    const drained = child.exited.then(() =>
      within(clock, EXIT_MS, this.connection.closed, () => this.connection.close()),
    );
    this.gone = Promise.race([this.connection.closed, drained]).then(async () => {
      if (this.unanswered) return this.unanswered;
      if (this.connection.signal.reason instanceof acp.MessageTooLargeError) {
        return new AgentFailure('gone', `It sent one message of more than ${megabytes(limits.agentLineBytes)}.`);
      }
      const code = await within(clock, EXIT_MS, child.exited, () => null);
      return new AgentFailure(
        'gone',
        `${code === null ? 'It was killed.' : `It exited with code ${code}.`}\n${lastWords()}`.trim(),
      );
    });
  }

  get controls() {
    return this.settings.controls;
  }

  /**
   * Continues the earlier conversation by session/resume, else by session/load, else opens a new one.
   * Without an earlier one, it first tries to fork `source`.
   */
  async open(
    cwd: string,
    earlierId: string | null,
    tools: SessionTools | null,
    source?: ForkSource | null,
  ): Promise<Opened> {
    const { protocolVersion, agentCapabilities: can } = await this.ask<acp.InitializeResponse>('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: {
        session: { notices: {}, compaction: {}, configOptions: { boolean: {} } },
        elicitation: { form: {} },
        ...this.adapter.capabilities,
      },
      clientInfo: { name: 'taskproof', version: installation.version },
      _meta: this.adapter.initializeMeta,
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION) {
      throw new AgentFailure(
        'refused',
        `It speaks ACP version ${protocolVersion}, and Taskproof speaks ${acp.PROTOCOL_VERSION}.`,
      );
    }
    this.settings.takesImages = can?.promptCapabilities?.image === true;

    const mcpServers = tools ? [toolServer(tools, can?.mcpCapabilities?.http === true)] : [];
    const where = { cwd, mcpServers, _meta: this.adapter.sessionMeta };
    const methods = [can?.sessionCapabilities?.resume && 'session/resume', can?.loadSession && 'session/load'];
    let lostBecause = earlierId && 'It cannot reopen conversations.';
    for (const method of methods) {
      if (!method || !earlierId) continue;
      try {
        this.settings.adopt(await this.ask(method, { ...where, sessionId: earlierId }));
        if (method === 'session/load') await this.replayEnded();
        return this.opened(earlierId, null);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        lostBecause = error.message;
      }
    }
    if (source) {
      // The SDK's stable types do not have this capability yet.
      const capabilities: Record<string, unknown> = can?.sessionCapabilities ?? {};
      const forked = capabilities.fork ? await this.fork(source, where) : 'It cannot fork conversations.';
      if (typeof forked !== 'string') return forked;
      lostBecause = forked;
    }
    const created = await this.ask<acp.NewSessionResponse>('session/new', where);
    if (!isUsableId(created.sessionId)) {
      throw new AgentFailure('refused', 'Its reply to session/new has no usable session id.');
    }
    this.settings.adopt(created);
    return this.opened(created.sessionId, lostBecause);
  }

  set(setting: Setting, value: string) {
    return this.settings.set(setting, value);
  }

  setOption(configId: string, value: OptionValue) {
    return this.settings.setOption(configId, value);
  }

  async prompt(prompt: acp.ContentBlock[]) {
    const { adapter, sessionId } = this;
    adapter.beginTurn(prompt);
    try {
      const reply = await this.request<acp.PromptResponse>('session/prompt', {
        sessionId,
        prompt: adapter.translatePrompt(prompt),
      });
      const stopReason = typeof reply.stopReason === 'string' ? reply.stopReason : 'no reason given';
      return { ending: adapter.endingOfReply(stopReason), tokens: readTurnTokens(reply) };
    } catch (error) {
      const ending = error instanceof AgentFailure && error.reason !== 'gone' && adapter.endingOfError(error);
      if (!ending) throw error;
      return { ending, tokens: null };
    }
  }

  cancel() {
    // If this cannot be written the agent is gone, which the open prompt reports.
    this.connection.agent.notify('session/cancel', { sessionId: this.sessionId }).catch(() => {});
  }

  /** The fork, or why there is none. */
  private async fork(source: ForkSource, where: object): Promise<Opened | string> {
    try {
      const reply = await this.ask<acp.NewSessionResponse>('session/fork', { ...where, sessionId: source.sessionId });
      const { sessionId } = reply;
      if (!isUsableId(sessionId) || sessionId === source.sessionId)
        return 'Its reply to session/fork has no usable session id.';
      if (!(await source.isUnchanged())) return 'The original chat has gone on since.';
      this.settings.adopt(reply);
      await this.replayEnded();
      return this.opened(sessionId, null);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return error.message;
    }
  }

  private opened(providerSessionId: string, lostBecause: string | null) {
    this.sessionId = providerSessionId;
    this.isOpen = true;
    for (const notice of this.earlyNotices.splice(0)) this.handlers.update(notice);
    return { providerSessionId, lostBecause };
  }

  private receive({ sessionId, update }: acp.SessionNotification) {
    if (!this.isOpen) {
      this.settings.follow(update);
      if (update.sessionUpdate === 'notice' && this.earlyNotices.length < EARLY_NOTICES) this.earlyNotices.push(update);
      return this.onReplay();
    }
    for (const translated of this.adapter.translate(update, sessionId)) {
      this.settings.follow(translated);
      this.handlers.update(translated);
    }
  }

  /** Some agents go on replaying after they reply. Our transcript is the truth, so it is discarded until they are quiet. */
  private replayEnded() {
    const quiet = new Alarm(this.clock);
    const ended = new Promise<void>((resolve) => {
      this.onReplay = () => quiet.set(REPLAY_QUIET_MS, resolve);
      this.onReplay();
    });
    return within(this.clock, REPLY_MS, ended, () => {});
  }

  /** A request that, unlike a prompt, must be answered soon. */
  private ask<Reply>(method: string, params: object) {
    return within(this.clock, REPLY_MS, this.request<Reply>(method, params), () => {
      this.unanswered = new AgentFailure(
        'gone',
        `It did not answer ${method} within ${REPLY_MS / 1000} seconds. Check that its command starts an ACP agent.`,
      );
      // Otherwise a turn that waits for this would never hear that the agent is gone.
      this.connection.close();
      throw this.unanswered;
    });
  }

  private async request<Reply>(method: string, params: object): Promise<Partial<Reply>> {
    try {
      return (await this.connection.agent.request<Reply | null>(method, params)) ?? {};
    } catch (error) {
      throw failureInReply(error) ?? (await this.gone);
    }
  }
}
