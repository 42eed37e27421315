export { Shell as default } from '@/ui/shell/shell';
