export { WithScreenMessages as default } from '@/ui/shell/screen-messages';
