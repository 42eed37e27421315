import { parentPort, workerData } from 'node:worker_threads';
import { readJunit } from '../checks/junit';

parentPort?.postMessage(readJunit(workerData));
