import type { Workflow } from '@/domain/workflow';
import { api } from '@/store/api';

export async function downloadWorkflow({ id, name }: Workflow) {
  const { yaml } = await api.workflowFiles.export.query({ workflow: id });
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['workflow'];
  const href = URL.createObjectURL(new Blob([yaml], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: `${words.join('-')}.yml` }).click();
  URL.revokeObjectURL(href);
}
