export { AccountSettings as default } from '@/ui/account/account-settings';
