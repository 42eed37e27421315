export { ConnectionSettings as default } from '@/ui/settings/connection-settings';
