export { NeedsYouScreen as default } from '@/ui/needs-you/needs-you-screen';
