import fc from 'fast-check';

export const SEEDED = { seed: 20_260_526, numRuns: 200 };

const PIECES = [
  ...['\n', '\n', '\n', '\n\n', '\r\n', '\r', ' ', '  ', '    ', '\t', '\uFEFF', '\u2028', '\u00A0'],
  ...['---', '===', '## Comments', '# ', '### ', '- ', '1. ', '> ', '***', '```', '````', '~~~', '`'],
  ...['<!--', '-->', '<pre>', '</pre>', '<div>', '<?', '<![CDATA[', '<<<<<<< HEAD', '=======', '>>>>>>> main'],
  ...[': ', ' #', '"', "'", '\\', '[', ']', '[a]: b', ',', '{', '}', '@', '&amp;', '*', '_', '!', '|', '%', '$&', '$1'],
  ...['null', '~', '1.10', 'true', '2026-05-26', 'word', 'word', '登录', '🙂', 'status: resolved', '{"findings":[]}'],
];

/** Text made of what YAML, Markdown, git and string replacement give a meaning to. */
export const awkwardText = fc
  .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...PIECES) }, fc.string({ unit: 'grapheme' })), {
    minLength: 1,
    maxLength: 14,
    size: 'max',
  })
  .map((pieces) => pieces.join(''))
  .filter((text) => /\S/.test(text));
