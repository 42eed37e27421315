import { createElement, Fragment, type ReactNode } from 'react';
import { referenceInAddress, referenceInCode, splitProse } from '@/domain/file-reference';
import { FileLink } from './file-link';

export interface LinkedTextProps {
  place: 'prose' | 'code' | 'address';
  written: string;
  /** What is shown if it names no file. */
  children: ReactNode;
}

/** A piece of a reply, with the files that it names as links. */
export default function LinkedText({ place, written, children }: LinkedTextProps) {
  if (place === 'prose') {
    const parts = splitProse(written).map(({ text, reference }) =>
      reference ? createElement(FileLink, { reference }, text) : text,
    );
    return createElement(Fragment, null, ...parts);
  }
  const reference = place === 'code' ? referenceInCode(written) : referenceInAddress(written);
  return reference ? <FileLink reference={reference}>{children}</FileLink> : children;
}
