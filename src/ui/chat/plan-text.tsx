import { Suspense } from 'react';
import { onDemand } from '../kit/on-demand';

const plain = ({ text }: { text: string }) => <p className="whitespace-pre-wrap">{text}</p>;
const Markdown = onDemand(() => import('./markdown'), plain);

export function PlanText({ plan }: { plan: string }) {
  return (
    <div className="wrap-anywhere px-3 py-2.5 leading-relaxed">
      <Suspense fallback={plain({ text: plan })}>
        <Markdown text={plan} />
      </Suspense>
    </div>
  );
}
