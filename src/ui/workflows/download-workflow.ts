import type { Workflow } from '@/domain/workflow';
import { api } from '@/store/api';
import { download } from '../kit/download';

export async function downloadWorkflow({ id, name }: Workflow) {
  const { yaml } = await api.workflowFiles.export.query({ workflow: id });
  download(yaml, { title: name, extension: 'yml', type: 'application/yaml' });
}
