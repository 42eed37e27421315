import type { SandboxSettingsInput } from '@/domain/sandbox-input';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { useAction } from '../kit/use-action';

/** The live settings, with a change that is being saved shown already. */
export function useSandboxSettings() {
  const stored = useRuntime(({ project }) => project.sandbox.settings);
  const save = useAction((changes: SandboxSettingsInput) => api.sandbox.save.mutate(changes));
  return { settings: { ...stored, ...save.args?.[0] }, save };
}
