import type { ComponentProps } from 'react';
import { limits } from '@/domain/limits';
import { Textarea } from '../kit/field';

/** Grows with its text, so that the form stays the only thing that scrolls. */
export function PromptInput(props: ComponentProps<'textarea'>) {
  return <Textarea {...props} maxLength={limits.promptCharacters} className="field-sizing-content min-h-20!" />;
}
