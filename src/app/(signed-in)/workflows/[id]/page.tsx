import { EditorScreen } from '@/ui/workflow-editor/editor-screen';

/** One shell is prerendered, and the server gives it for every workflow and for /workflows/new. */
export function generateStaticParams() {
  return [{ id: '_' }];
}

export default function WorkflowPage() {
  return <EditorScreen />;
}
