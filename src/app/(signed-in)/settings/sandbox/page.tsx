export { SandboxSettings as default } from '@/ui/sandbox/sandbox-settings';
