// V8 shares a WebAssembly module's machine code within a process for as long as one copy lives. With this copy, the
// embedded databases that a test worker starts compile and optimise PostgreSQL once between them.
import { readFile } from 'node:fs/promises';

globalThis.databaseCode ??= await WebAssembly.compile(
  await readFile('node_modules/@electric-sql/pglite/dist/pglite.wasm'),
);
