import { resolve } from 'node:path';
import { Program } from '../test/support/program.js';

export const streamerArgv = [process.execPath, resolve('bench/streaming-agent.mjs')];

export async function serveStreamer(scratch, ...flags) {
  const program = await (await Program.create(scratch)).serve(...flags);
  await program.api.agents.save.mutate({ id: 'streamer', argv: streamerArgv });
  return program;
}

/** A task of the streaming agent, once its first turn is over. */
export async function openChat({ api }, firstTurn = { chunks: 0 }, title = 'Bench') {
  const { id: taskId } = await api.tasks.create.mutate({
    title,
    prompt: JSON.stringify(firstTurn),
    agentId: 'streamer',
  });
  const { sessions } = await api.tasks.wait.query({ taskId });
  const address = { taskId, sessionId: sessions[0].id };
  return {
    address,
    async stream(turn) {
      await api.chat.send.mutate({ ...address, text: JSON.stringify(turn) });
      await api.tasks.wait.query({ taskId });
    },
  };
}
