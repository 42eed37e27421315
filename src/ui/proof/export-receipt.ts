import { limits } from '@/domain/limits';
import { receiptMarkdown } from '@/domain/receipt-markdown';
import { api } from '@/store/api';
import { download } from '../kit/download';

/** Saves the receipt with all of its evidence, not only the newest page. */
export async function exportReceipt(taskId: string) {
  const read = (offset: number) => api.proof.receipt.query({ taskId, offset, limit: limits.largestPage });
  const receipt = await read(0);
  const evidence = new Map(receipt.evidence.map((entry) => [entry.id, entry]));
  for (let page = receipt, offset = page.evidence.length; offset < page.evidence_total; offset += limits.largestPage) {
    page = await read(offset);
    for (const entry of page.evidence) evidence.set(entry.id, entry);
  }
  const text = receiptMarkdown({ ...receipt, evidence: [...evidence.values()] });
  download(text, { title: `receipt ${receipt.title}`, extension: 'md', type: 'text/markdown' });
}
