import { useQuery } from '@tanstack/react-query';
import { api } from '@/store/api';

/** An empty address asks nothing. */
export const useIssuePreview = (url: string) =>
  useQuery({
    queryKey: ['issue', url],
    queryFn: () => api.intake.preview.query({ url }),
    enabled: url !== '',
    retry: false,
    gcTime: 0,
  });
