import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { DiffRow } from '@/domain/diff';

/** The review threads that stand in one file's diff. */
export interface FileThreads {
  /** For the file's heading. */
  count: ReactNode;
  beneath(rows: DiffRow[]): ReactNode;
}

export const fileKey = (repositoryId: string, path: string) => `${repositoryId} ${path}`;

/** By `fileKey`. The threads' section fills it, so that a task without a pull request loads none of their code. */
export const useFileThreads = create<Partial<Record<string, FileThreads>>>(() => ({}));
