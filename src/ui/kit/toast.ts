import { nanoid } from 'nanoid';
import { create } from 'zustand';

const MOST_SHOWN = 3;

interface ToastOptions {
  /** A toast replaces the one with the same id. */
  id?: string;
  description?: string;
  action?: { label: string; onClick(): void };
}

export interface Toast extends ToastOptions {
  id: string;
  kind: 'success' | 'info' | 'warning' | 'error';
  title: string;
}

/** Newest first. */
export const useToasts = create<Toast[]>(() => []);

export const dismissToast = (id: string) => useToasts.setState((all) => all.filter((each) => each.id !== id), true);

const show =
  (kind: Toast['kind']) =>
  (title: string, { id = nanoid(), ...options }: ToastOptions = {}) =>
    useToasts.setState(
      (all) => [{ ...options, id, kind, title }, ...all.filter((each) => each.id !== id)].slice(0, MOST_SHOWN),
      true,
    );

export const toast = { success: show('success'), info: show('info'), warning: show('warning'), error: show('error') };
