import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { PageData } from './model.ts';

export interface PageAssets {
  script: string;
  styles: string;
}

const ICON = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><circle cx='8' cy='8' r='5.5' fill='none' stroke='#4f5bd5' stroke-width='4'/></svg>`;

/** The page's script and styles are outside the main bundle, so that other commands do not load them. */
export function readAssets(executable: string): PageAssets {
  const read = (name: string): string => readFileSync(join(dirname(executable), 'dist', name), 'utf8');
  // A browser turns CRLF into LF before it checks the script against the policy's hash.
  return { script: read('page.js').replaceAll('\r\n', '\n'), styles: read('page.css') };
}

/** The policy lets only our own script run and nothing load, whatever a record manages to put in the page. */
function policyFor(script: string, isServed: boolean): string {
  return [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    ...(isServed ? ["connect-src 'self'"] : []),
  ].join('; ');
}

export function pageHtml(data: PageData, { script, styles }: PageAssets): string {
  // The project's name needs no escaping, because it cannot contain HTML's special characters.
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(script, data.server !== undefined)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${data.board.project} · Engineering Board</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${styles}</style>
</head>
<body>
<noscript>This page needs JavaScript. BOARD.md, in the board's folder, lists the open entries.</noscript>
<div id="page"></div>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}
