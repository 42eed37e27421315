// The least that a server can do: each line of agent N goes, unread, to the sockets at /N.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { WebSocketServer } from 'ws';

const [count, program, ...args] = process.argv.slice(2);
const agents = Array.from({ length: count }, () => {
  const { stdin, stdout } = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const viewers = [];
  createInterface({ input: stdout }).on('line', (line) => {
    for (const viewer of viewers) viewer.send(line);
  });
  return { stdin, viewers };
});

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => console.log(server.address().port));
server.on('connection', (socket, { url }) => {
  const { stdin, viewers } = agents[url.slice(1)];
  viewers.push(socket.on('message', (line) => stdin.write(`${line}\n`)));
});
