import type { Task } from '@/domain/task';

/** The gate refused the task's move, and what it objected to still stands. */
export const isRefused = ({ pendingMove, proof }: Task) =>
  pendingMove?.reason === 'proof' && (proof.findings > 0 || proof.passed < proof.checks);
