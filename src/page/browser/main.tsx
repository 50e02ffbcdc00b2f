import { render } from 'preact';
import { App } from './app.tsx';

render(
  <App initial={JSON.parse(document.getElementById('data')?.textContent ?? '')} />,
  document.getElementById('page') as HTMLElement,
);
