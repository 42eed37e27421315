import { Suspense } from 'react';
import { dialogOnDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';
import type { LocalEditorProps } from './local-editor-dialog';

const Dialog = dialogOnDemand(() => withScreenMessages(import('./local-editor-dialog')));

export function LocalEditorDialog(props: LocalEditorProps) {
  return (
    <Suspense>
      <Dialog {...props} />
    </Suspense>
  );
}
