import { TaskHandle } from './harness.js';

/** The position, in the task's current chat, of the first message that ends with this text. */
export const positionOf = async (task, text) =>
  (await task.transcript()).messages.find((message) => message.text.endsWith(text)).position;

export async function edit(task, original, text, fields) {
  const position = await positionOf(task, original);
  return task.host.api.history.resend.mutate({ ...task.ref, position, text, ...fields });
}

export async function fork(task, text, fields) {
  const { id } = await task.host.api.history.fork.mutate({ ...task.ref, text, ...fields });
  return new TaskHandle(task.host, id);
}
