// A thread that asks for the task list at a steady rate, whether or not the last answer has come, so no stall is missed.
import { once } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { apiClient, bearer } from '../test/support/clients.js';
import { megabytesOf, time } from './measure.mjs';

const EVERY_MS = 50;

const { url, token, pid, filter } = workerData;
const api = apiClient(url, bearer(token));
const ask = () => time(() => api.tasks.list.query(filter));
for (let warmUp = 0; warmUp < 20; warmUp++) await ask();

const answers = [];
let megabytes = 0;
const timer = setInterval(() => {
  answers.push(ask());
  megabytes = Math.max(megabytes, megabytesOf(pid));
}, EVERY_MS);
parentPort.postMessage('watching');

await once(parentPort, 'message');
clearInterval(timer);
const times = await Promise.all(answers);
const mean = times.reduce((sum, ms) => sum + ms, 0) / times.length;
parentPort.postMessage({ mean, longest: Math.max(...times), megabytes });
