import { type FileHandle, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { quote } from 'shlex';
import which from 'which';
import type { Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import { limits } from '@/domain/limits';
import type { Launch, TestReports } from '../host';
import { REPORT_FOLDER } from '../sandbox/paths';
import type { Addition } from './variables';

const EVENTS = 'events.jsonl';
const PYTEST_REPORT = 'pytest.xml';
const SHIMMED = ['node', 'go', 'cargo'];

const shimFolder = (program: string) => join(installation.testProbes, 'shims', program);

/** The environment, with all that makes the known test runners report to files in `folder`. */
async function addProbes(env: Environment, folder: string) {
  const preload = `--require ${JSON.stringify(join(installation.testProbes, 'preload.cjs'))}`;
  const pytestReport = join(folder, PYTEST_REPORT);
  // A script that asks whether a program is installed must not find a shim in its place.
  const found = await Promise.all(SHIMMED.map((program) => which(program, { path: env.PATH, nothrow: true })));
  const shimmed = env.PATH ? SHIMMED.filter((_, index) => found[index]) : [];
  const additions: Addition[] = [
    { name: 'NODE_OPTIONS', separator: ' ', value: preload },
    { name: 'PYTHONPATH', separator: ':', value: join(installation.testProbes, 'python') },
    // For a command that sets PYTHONPATH itself. PYTEST_PLUGINS would make that one fail.
    { name: 'PYTEST_ADDOPTS', separator: ' ', value: quote(`--junitxml=${pytestReport}`) },
    ...shimmed.map((program) => ({ name: 'PATH', separator: ':', value: shimFolder(program) })),
  ];
  const probed: Environment = {
    ...env,
    TASKPROOF_TEST_EVENTS: join(folder, EVENTS),
    TASKPROOF_TEST_PYTEST_REPORT: pytestReport,
    TASKPROOF_TEST_ADDITIONS: JSON.stringify(additions),
    TASKPROOF_TEST_PRELOAD: preload,
    TASKPROOF_TEST_NODE: process.execPath,
    TASKPROOF_TEST_NODE_SHIM: shimmed.includes('node') ? shimFolder('node') : '',
  };
  // In front, so that the command's own settings win.
  for (const { name, separator, value } of additions) {
    probed[name] = probed[name] ? value + separator + probed[name] : value;
  }
  return probed;
}

async function readReport(file: FileHandle, mostBytes: number) {
  const { size } = await file.stat();
  if (size > mostBytes) return null;
  return text(file.createReadStream({ start: 0, end: size, autoClose: false }));
}

/** Runs a launch with the probes in its environment, and adds what they reported to its result. */
export async function withTestProbes<Result>(
  launch: Launch,
  run: (launch: Launch) => Promise<Result>,
): Promise<Result & { testReports: TestReports }> {
  const folder = await mkdtemp(join(tmpdir(), 'taskproof-tests-'));
  const reportFiles: string[] = [];
  const handles: FileHandle[] = [];
  // Each stays open, so whatever a program puts at its path is never read.
  async function create(name: string) {
    const handle = await open(join(folder, name), 'wx+');
    reportFiles.push(join(folder, name));
    handles.push(handle);
    return handle;
  }

  try {
    const events = await create(EVENTS);
    const pytestReport = await create(PYTEST_REPORT);
    const env = await addProbes(launch.env, launch.workspace?.sandboxed ? REPORT_FOLDER : folder);
    const result = await run({ ...launch, env, reportFiles });
    const testReports = {
      events: await readReport(events, limits.checkFloodBytes),
      pytestXml: await readReport(pytestReport, limits.checkedFileBytes),
    };
    return { ...result, testReports };
  } finally {
    await Promise.all(handles.map((handle) => handle.close()));
    await rm(folder, { recursive: true, force: true });
  }
}
