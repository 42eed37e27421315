import { Suspense } from 'react';
import type { MessageOf } from '@/domain/message';
import { onDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const RequestView = onDemand(() => withScreenMessages(import('./form-request')));
const RecordView = onDemand(
  () => withScreenMessages(import('./form-record')),
  ({ form }) => <p className="py-1.5">{form.text}</p>,
);

export interface FormRequestProps {
  form: MessageOf<'form'>;
  onAnswered?(): Promise<unknown>;
}

/** An open form. Like a permission request, it stands at the end of the chat. */
export function FormRequest(props: FormRequestProps) {
  return (
    <Suspense>
      <RequestView key={props.form.id} {...props} />
    </Suspense>
  );
}

/** A settled form, in its place in the transcript. */
export function FormRecord({ form }: { form: MessageOf<'form'> }) {
  // The virtualiser needs every row to have a height.
  const placeholder = <div className="h-px" />;
  if (form.body.answer.status === 'open') return placeholder;
  return (
    <Suspense fallback={placeholder}>
      <RecordView form={form} />
    </Suspense>
  );
}
