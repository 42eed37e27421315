import * as acp from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { type Clock, within } from '@/common/clock';
import { installation } from '@/common/installation';
import { keepTail } from '@/common/output-tail';
import type { SignInLink } from '@/domain/agent-account';
import type { HostProcess } from '@/host/host';
import { AgentFailure, failureInReply } from './agent-failure';
import { messageStream } from './message-stream';
import { pacedOutput } from './paced-output';

const REPLY_MS = 120_000;

const authMethod = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullable().catch(null),
  type: z.enum(['agent', 'terminal']).default('agent'),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
});

// The SDK does not validate replies. A method of a type that we do not know is left out.
const initialized = z.object({ authMethods: z.array(authMethod.nullable().catch(null)) }).catch({ authMethods: [] });
const linkRequest = z.object({ mode: z.literal('url'), message: z.string(), url: z.string() });

/** Speaks to an agent only to sign it in. No conversation is opened. */
export class SignInConnection {
  private readonly connection: acp.ClientConnection;
  private readonly lastWords: () => string;

  constructor(
    child: HostProcess,
    private readonly clock: Clock,
    onLink: (link: SignInLink) => void = () => {},
  ) {
    this.lastWords = keepTail(child.stderr);
    const output = pacedOutput(child, async () => {});
    this.connection = acp
      .client({ name: 'taskproof' })
      .onRequest('elicitation/create', ({ params }) => {
        const link = linkRequest.safeParse(params).data;
        if (!link) return { action: 'decline' };
        // The person asked to sign in, so they want the link. It is only shown: they decide whether to open it.
        onLink({ message: link.message, url: link.url });
        return { action: 'accept' };
      })
      .connect(messageStream(child.stdin, output));
    void child.exited.then(() => this.connection.close());
  }

  /** Returns the ways in which the agent says that it can be signed in. */
  async initialize() {
    const request = this.request('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: { auth: { terminal: true }, elicitation: { url: {} } },
      clientInfo: { name: 'taskproof', version: installation.version },
    });
    const reply = await within(this.clock, REPLY_MS, request, () => {
      throw new AgentFailure('gone', `It did not answer within ${REPLY_MS / 1000} seconds.`);
    });
    return initialized.parse(reply).authMethods.filter((method) => method !== null);
  }

  /** Resolves once the agent is signed in, which takes as long as the person does. */
  async authenticate(methodId: string) {
    await this.request('authenticate', { methodId });
  }

  private request(method: string, params: object) {
    return this.connection.agent.request<unknown>(method, params).catch((error) => {
      throw failureInReply(error) ?? new AgentFailure('gone', `Its process ended.\n${this.lastWords()}`.trim());
    });
  }
}
