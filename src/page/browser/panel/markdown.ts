import markdownIt from 'markdown-it';

const markdown = markdownIt({ html: false });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

/** Only a web or mail address is a link. Any other target is kept as a tooltip. */
rules.link_open = (tokens, index) => {
  const target = String(tokens[index]?.attrGet('href') ?? '');
  if (!/^(?:https?:\/\/|mailto:)/i.test(target)) return `<a title="${escapeHtml(target)}">`;
  return `<a href="${escapeHtml(target)}" target="_blank" rel="noreferrer">`;
};

/** Loading an image would tell its host who is reading. */
rules.image = (tokens, index) => {
  const image = tokens[index];
  const words = `Image not loaded: ${image?.content ?? ''} ${image?.attrGet('src') ?? ''}`;
  return `<span class="image">${escapeHtml(words)}</span>`;
};

// The panel's own title is the heading above them all.
rules.heading_open = (tokens, index) => (/h[12]/.test(tokens[index]?.tag ?? '') ? '<h3>' : '<h4>');
rules.heading_close = (tokens, index) => (/h[12]/.test(tokens[index]?.tag ?? '') ? '</h3>' : '</h4>');

markdown.core.ruler.push('task_boxes', ({ tokens }) => {
  for (const [index, token] of tokens.entries()) {
    const first = tokens[index - 2]?.type === 'list_item_open' ? token.children?.[0] : undefined;
    const box = first?.type === 'text' && /^\[([ x])\] /i.exec(first.content);
    if (!box) continue;
    first.content = first.content.slice(box[0].length);
    tokens[index - 2]?.attrSet('class', box[1] === ' ' ? 'task' : 'task done');
  }
});

/** HTML that is safe to insert: markup in the text stays text. */
export function renderMarkdown(text: string): string {
  return markdown.render(text);
}
