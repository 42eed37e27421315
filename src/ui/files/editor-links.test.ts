import { expect, test } from 'vitest';
import { editorLink } from './editor-links';

test.each([
  ['vscode', '', 'vscode://file/srv/my%20shop%23'],
  ['cursor', 'me@box', 'cursor://vscode-remote/ssh-remote+me@box/srv/my%20shop%23'],
  ['zed', 'box', 'zed://ssh/box/srv/my%20shop%23'],
] as const)('%s with the host %j', (editor, host, link) => {
  expect(editorLink(editor, '/srv/my shop#', host)).toBe(link);
});
