import { useFormatter } from 'use-intl';
import { totalTokens, type Usage } from '@/domain/usage';

export type Measure = 'tokens' | 'cost';

export function amountOf({ tokens, cost }: Usage, measure: Measure) {
  if (measure === 'cost') return cost?.amount ?? 0;
  return tokens ? totalTokens(tokens) : 0;
}

export function useFigures() {
  const format = useFormatter();
  return {
    count: (count: number) => format.number(count, { notation: 'compact', maximumSignificantDigits: 3 }),
    // An agent's currency is any text, which a currency format would throw on.
    money(amount: number, currency = 'USD') {
      const digits = format.number(amount, { minimumFractionDigits: 2, maximumFractionDigits: amount < 0.01 ? 4 : 2 });
      return currency === 'USD' ? `$${digits}` : `${digits} ${currency}`;
    },
  };
}
