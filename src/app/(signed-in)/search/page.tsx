export { SearchScreen as default } from '@/ui/search/search-screen';
