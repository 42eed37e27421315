import { Suspense } from 'react';
import { Loading } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';
import { draftNameOf } from './editing';
import type { FileEditorProps } from './file-editor';

const Editor = onDemand(() => withScreenMessages(import('./file-editor')));

export function FileEditor(props: FileEditorProps) {
  return (
    <Suspense fallback={<Loading />}>
      <Editor key={draftNameOf(props.taskId, props.address)} {...props} />
    </Suspense>
  );
}
