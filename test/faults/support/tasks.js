import { markIn, replyTo } from './agent.js';

export async function allTasks({ api }) {
  const tasks = [];
  for (;;) {
    const { items } = await api.tasks.list.query({ offset: tasks.length, limit: 100 });
    tasks.push(...items);
    if (items.length < 100) return tasks;
  }
}

export async function chatsOf({ api }, { id: taskId, sessions }) {
  const chats = await Promise.all(sessions.map(({ id }) => api.chat.transcript.query({ taskId, sessionId: id })));
  return { messages: chats.flatMap(({ messages }) => messages), queue: chats.flatMap(({ queue }) => queue) };
}

/** The marks of the turns that a chat shows as finished: each has its whole reply, and no notice after that. */
export function finishedTurns(messages) {
  return messages.flatMap(({ body, text }, index) => {
    if (body.kind !== 'user') return [];
    const mark = markIn(text);
    const next = messages.findIndex((message, at) => at > index && message.body.kind === 'user');
    const last = messages.slice(index, next < 0 ? undefined : next).at(-1);
    return last.text === replyTo(mark) ? mark : [];
  });
}
