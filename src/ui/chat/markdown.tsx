import './markdown.css';
import { lazy, memo, Suspense } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

const Highlighted = lazy(() => import('./highlighted'));

const plugins = [remarkGfm];

/** Agents also link to files by path, which would lead nowhere here. */
const link = (address: unknown, text: React.ReactNode) =>
  typeof address === 'string' && /^(https?|mailto):/i.test(address) ? (
    <a href={address} target="_blank" rel="noreferrer">
      {text}
    </a>
  ) : (
    text
  );

const components: Components = {
  a: ({ href, children }) => link(href, children),
  // Loading an image would tell its host whatever the agent put in the address.
  img: ({ src, alt }) => link(src, alt || String(src)),
  code({ className, children }) {
    const language = /language-(\S+)/.exec(className ?? '')?.[1];
    return (
      <code>
        {language ? (
          <Suspense fallback={children}>
            <Highlighted language={language} code={String(children ?? '')} />
          </Suspense>
        ) : (
          children
        )}
      </code>
    );
  },
};

/** HTML in the text is shown as text. */
export default memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={plugins} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
