import { bearer } from './clients.js';

/** One red pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC',
  'base64',
);

/** Returns the server's reply, which is the attachment or an error. */
export async function upload(server, name, body, query = {}) {
  const headers = server.headers ?? bearer(server.token);
  const address = `${server.url}/files?${new URLSearchParams({ name, ...query })}`;
  return (await fetch(address, { method: 'POST', headers, body })).json();
}

/** Uploads files, given by name, and returns their ids. */
export async function uploadAll(server, files) {
  const ids = [];
  for (const [name, body] of Object.entries(files)) ids.push((await upload(server, name, body)).id);
  return ids;
}

/** The paths of the copies that a prompt names, in order. */
export const attachedPaths = (prompt) => [...prompt.matchAll(/ path=\\?"(\/[^"\\]+)/g)].map(([, path]) => path);
