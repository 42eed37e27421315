import { stripVTControlCharacters } from 'node:util';
import { structuredPatch } from 'diff';
import { capDiff, type Hunk } from '@/domain/diff';
import { limits } from '@/domain/limits';
import type { ToolDetail } from '@/domain/message';
import type { CallUpdate } from './agent-update';

const DIFF_LINES = 300;
const DIFF_FILES = 20;
const DIFF_MS = 50;
const LINE_CHARACTERS = 1000;
/** A server can print without end, and all that is kept is stored again with each change. */
const PRINTED_CHARACTERS = 500_000;

/** All that is known of a call. `printed` is the end of a command's output, if that came in pieces. */
export type KnownCall = Omit<CallUpdate, 'moreOutput'> & { printed?: { text: string; dropped: number } };

/** An update names only the fields that changed. */
export function mergeToolCall(earlier: KnownCall | undefined, { moreOutput, ...update }: CallUpdate): KnownCall {
  const changed = Object.fromEntries(
    Object.entries(update).filter(([, value]) => value !== null && value !== undefined),
  );
  const call: KnownCall = { ...earlier, ...changed, toolCallId: update.toolCallId };
  if (!moreOutput) return call;
  const text = (call.printed?.text ?? '') + moreOutput;
  const excess = Math.max(0, text.length - PRINTED_CHARACTERS);
  return { ...call, printed: { text: text.slice(excess), dropped: (call.printed?.dropped ?? 0) + excess } };
}

/** What is shown of a tool call, cut to the caps. If anything was cut, `whole` is the text to store as `fileId`. */
export function describeToolCall(call: KnownCall, shorten: (text: string) => string, fileId: string) {
  const content = call.content ?? [];
  const texts = content.flatMap((item) =>
    item.type === 'content' && item.content.type === 'text' ? [item.content.text] : [],
  );
  const edits = content
    .filter((item) => item.type === 'diff')
    .map((edit) => ({ path: shorten(edit.path), hunks: hunksBetween(edit.oldText ?? '', edit.newText) }));
  // With a diff to show, the raw input and output would only repeat it.
  const input = edits.length > 0 ? '' : asText(call.rawInput);
  if (call.printed) texts.push(printedText(call.printed));
  const output = texts.length > 0 || edits.length > 0 ? texts.join('\n') : asText(call.rawOutput);

  const cap = limits.toolPreviewCharacters;
  const fits = (hunks: Hunk[]) => {
    const lines = hunks.flatMap((hunk) => hunk.lines);
    return lines.length <= DIFF_LINES && lines.every((line) => line.length <= LINE_CHARACTERS);
  };
  const isCut =
    input.length > cap || output.length > cap || edits.length > DIFF_FILES || !edits.every(({ hunks }) => fits(hunks));
  const patches = () =>
    edits.map(({ path, hunks }) => [`--- ${path}`, ...hunks.flatMap((hunk) => ['@@', ...hunk.lines])].join('\n'));
  const whole = isCut ? [input, output, ...patches()].filter(Boolean).join('\n\n') : null;

  const detail: ToolDetail = {
    input: input.slice(0, cap),
    // Of a command, the latest lines say most.
    output: call.printed && output.length > cap ? `…${output.slice(1 - cap)}` : output.slice(0, cap),
    diffs: edits.slice(0, DIFF_FILES).map(({ path, hunks }) => capDiff(path, hunks.map(clipLines), DIFF_LINES)),
    overflow: whole === null ? null : { fileId, characters: whole.length },
  };
  return { detail, whole };
}

function printedText({ text, dropped }: NonNullable<KnownCall['printed']>) {
  const plain = stripVTControlCharacters(text);
  return dropped > 0 ? `[The first ${dropped} characters were not kept.]\n${plain}` : plain;
}

const clipLines = (hunk: Hunk) => ({ ...hunk, lines: hunk.lines.map((line) => line.slice(0, LINE_CHARACTERS)) });

/** Diffing is quadratic at worst; past its time, the edit is shown as one replacement. */
function hunksBetween(before: string, after: string): Hunk[] {
  const marked = (mark: string, text: string) => (text ? text.split('\n').map((line) => mark + line) : []);
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, timeout: DIFF_MS });
  return patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: [...marked('-', before), ...marked('+', after)] }];
}

function asText(raw: unknown) {
  if (typeof raw === 'string') return raw;
  const json = JSON.stringify(raw ?? {}, null, 2);
  return json === '{}' ? '' : json;
}
