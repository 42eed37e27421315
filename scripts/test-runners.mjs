// Makes sure that the server tests have pytest, Python's venv and Go: those that are there, else Debian's packages.
import { spawnSync } from 'node:child_process';
import { aptInstall } from './apt.mjs';

/** The system's own Python, since a version manager's on PATH does not see Debian's packages. */
const PYTHON = '/usr/bin/python3';

const PROBES = {
  'python3-pytest': [PYTHON, '-c', 'import pytest'],
  'python3-venv': [PYTHON, '-c', 'import ensurepip'],
  'golang-go': ['go', 'version'],
};

const works = ([program, ...args]) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;
const findMissing = () => Object.keys(PROBES).filter((name) => !works(PROBES[name]));

const missing = findMissing();
if (missing.length > 0) {
  aptInstall(...missing);
  const stillMissing = findMissing();
  if (stillMissing.length > 0) {
    console.error(`These tests need ${stillMissing.join(' and ')}, or the like. Install that, then run them again.`);
    process.exit(1);
  }
}
