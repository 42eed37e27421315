import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import { type Price, tokenKinds } from '@/domain/usage';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { Field, type FormText, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

export function PriceDialog({ model, onClose }: { model: string; onClose(): void }) {
  const t = useTranslations();
  const current = useQuery({ queryKey: ['price', model], queryFn: () => api.usage.price.query({ model }), gcTime: 0 });
  const save = useAction(
    async (price: Price | null) => {
      await api.usage.savePrice.mutate({ model, price });
      toast.success(t('usage.priceSaved'));
      onClose();
    },
    { inline: true },
  );
  const submit = (text: FormText) => {
    const [input = 0, cacheWrite = 0, cacheRead = 0, output = 0] = tokenKinds.map((kind) => Number(text(kind)));
    if (current.data) save.run({ input, cacheWrite, cacheRead, output });
  };
  return (
    <FormDialog
      title={t('usage.setPrice', { model })}
      description={t('usage.priceHint')}
      submitLabel={t('common.save')}
      action={save}
      onSubmit={submit}
      onClose={onClose}
    >
      {current.data ? (
        <div className="grid grid-cols-2 gap-3">
          {tokenKinds.map((kind) => (
            <Field key={kind} label={t(`usage.kinds.${kind}`)}>
              <Input name={kind} type="number" min={0} step="any" required defaultValue={current.data.price?.[kind]} />
            </Field>
          ))}
        </div>
      ) : (
        <QueryFallback query={current} />
      )}
      {current.data?.isOverridden && <Button onClick={() => save.run(null)}>{t('usage.resetPrice')}</Button>}
    </FormDialog>
  );
}
