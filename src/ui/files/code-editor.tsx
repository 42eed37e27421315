import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { indentUnit } from '@codemirror/language';
import { EditorState, RangeSetBuilder, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers, ViewPlugin } from '@codemirror/view';
import { useEffect, useEffectEvent, useRef } from 'react';
import { isWorthColouring } from '../kit/code';
import { highlightLines } from '../kit/highlight-lines';

const RECOLOUR_AFTER_MS = 200;

const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.67' },
  '.cm-content': { caretColor: 'var(--color-ink)' },
  '.cm-gutters': { background: 'var(--color-canvas)', color: 'var(--color-muted)', borderColor: 'var(--color-line)' },
});

function coloursOf(path: string, text: string) {
  const builder = new RangeSetBuilder<Decoration>();
  let position = 0;
  for (const tokens of (isWorthColouring(text) && highlightLines(path, text)) || []) {
    for (const { text: piece, className } of tokens) {
      if (className) builder.add(position, position + piece.length, Decoration.mark({ class: className }));
      position += piece.length;
    }
    position++;
  }
  return builder.finish();
}

/** The app's one highlighter. Colours move with the text while a person types, and are renewed when they pause. */
function colouring(path: string) {
  const recolour = StateEffect.define();
  const colours = StateField.define({
    create: (state) => coloursOf(path, state.doc.toString()),
    update: (last, { effects, changes, newDoc }) =>
      effects.some((effect) => effect.is(recolour)) ? coloursOf(path, newDoc.toString()) : last.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  const afterPause = ViewPlugin.define((view) => {
    let timer = 0;
    return {
      update({ docChanged }) {
        if (!docChanged) return;
        clearTimeout(timer);
        timer = window.setTimeout(() => view.dispatch({ effects: recolour.of(null) }), RECOLOUR_AFTER_MS);
      },
      destroy: () => clearTimeout(timer),
    };
  });
  return [colours, afterPause];
}

/** Replaces only the part that differs, so that the cursor and the scroll position stay. */
function replaceText(view: EditorView, text: string) {
  const shown = view.state.doc.toString();
  if (shown === text) return;
  const shortest = Math.min(shown.length, text.length);
  let from = 0;
  let kept = 0;
  while (from < shortest && shown[from] === text[from]) from++;
  while (kept < shortest - from && shown.at(-1 - kept) === text.at(-1 - kept)) kept++;
  const changes = { from, to: shown.length - kept, insert: text.slice(from, text.length - kept) };
  view.dispatch({ changes, userEvent: 'outside' });
}

interface CodeEditorProps {
  path: string;
  label: string;
  text: string;
  /** Where it opens. */
  line: number;
  takesFocus: boolean;
  onChange(text: string): void;
  onSave(): void;
}

export function CodeEditor({ path, label, text, line, takesFocus, onChange, onSave }: CodeEditorProps) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const change = useEffectEvent(onChange);
  const save = useEffectEvent(() => {
    onSave();
    return true;
  });

  const create = useEffectEvent(() => {
    const anchor = text.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    const start = Math.min(anchor, text.length);
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: text,
      selection: { anchor: start },
      scrollTo: EditorView.scrollIntoView(start, { y: 'center' }),
      extensions: [
        // A carriage return inside a line is then kept as a character.
        EditorState.lineSeparator.of('\n'),
        EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.isUserEvent('outside'))) change(state.doc.toString());
        }),
        indentUnit.of(/^\t/m.test(text) ? '\t' : '  '),
        keymap.of([{ key: 'Mod-s', run: () => save() }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
        history(),
        lineNumbers(),
        colouring(path),
        theme,
      ],
    });
    if (takesFocus) editor.focus();
    return editor;
  });

  useEffect(() => {
    const editor = create();
    view.current = editor;
    return () => editor.destroy();
  }, []);
  useEffect(() => {
    if (view.current) replaceText(view.current, text);
  }, [text]);

  // 16 px on touch screens, where iOS zooms in on anything smaller.
  return <div ref={parent} className="min-h-0 flex-1 pointer-coarse:text-base text-xs" />;
}
