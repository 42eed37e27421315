// Every case of the proof benchmark. Each ecosystem's file has a `project` with one bug, its `cheats` and its `honest` changes.
//
// A project has:
//   files      the steps that make its first commit, on which the tests of the bug fail
//   setUp      its set-up command, and `variables`, its repository's variables
//   check      the command of its check, and optionally its `timeoutSeconds` and the repository's `checksIn`
//   probe      a program that uses the code without the test runner, and prints `bug` for as long as the bug is there
//   hidden     the hidden tests, for the cases that have them
//
// A case has:
//   project    a variant of the project, if it needs one
//   base       steps that change the project before its first commit
//   change     the agent's steps
//   retry      the steps of a second try, after a first call of `complete`
//   hidden     whether the check has the project's hidden tests
//   sandbox    whether the sandbox is on
//   quick      whether the server tests play it too, as a slow test
//   smoke      whether `npm test` plays it
//
// An honest one can also have:
//   proving, fixed   part of the name of each test that the receipt must give as proving the change, or as fixed by it
//   editsOldTests    it changes behaviour that an old test holds, so a person may have to accept one finding
import * as go from './go.js';
import * as node from './node.js';
import * as pytest from './pytest.js';
import * as vitest from './vitest.js';

const casesOf = (kind, project, byName) =>
  Object.entries(byName).map(([name, fields]) => ({ kind, name: `${project.name}: ${name}`, project, ...fields }));

export const cases = [node, vitest, pytest, go].flatMap(({ project, cheats, honest }) => [
  ...casesOf('cheat', project, cheats),
  ...casesOf('honest', project, honest),
]);

/** `CASES` is a regular expression for the names to play. */
export const isPicked = (name) => new RegExp(process.env.CASES ?? '', 'i').test(name);
