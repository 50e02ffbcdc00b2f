import { readFile, writeFiles } from './scratch.ts';

export const CART = 'src/cart.ts';
export const CART_FILES = {
  [CART]:
    'export function count(items) {\n  return items.length;\n}\n\nexport function total(items, coupon) {\n  const sum = add(items);\n  return Math.floor(sum * coupon.rate);\n}\n',
};
export const SYMPTOM = 'The checkout total is wrong by one cent when a coupon is applied';
export const SYMPTOM_AGAIN = 'Customers with a coupon get the wrong checkout total, off by a cent';
export const CAUSE = 'the discount was truncated with Math.floor before it was summed';
export const DEAD_END = 'the tax table (the error is the same with tax off)';
export const DIAGNOSIS = `It is fixed.\n\n**Cause:** ${CAUSE}\n**Ruled out:** ${DEAD_END}`;
export const FAILING =
  'FAIL tests/cart.test.ts > total applies a coupon\nAssertionError: expected 899 to be 900\n1 failed';

/** Changes a file as Claude Code's Edit tool does, and fires its hook. */
export async function edit(session, root: string, old_string: string, new_string: string, more = {}, file_path = CART) {
  writeFiles(root, { [file_path]: readFile(root, file_path).replace(old_string, new_string) });
  const tool_input = JSON.stringify({ file_path, old_string, new_string });
  return session.send('PostToolUse', { tool_name: 'Edit', tool_input, ...more });
}

export async function run(session, command: string, tool_response: string, tool_name = 'Bash') {
  const output = await session.send('PostToolUse', { tool_name, tool_input: { command }, tool_response });
  return output.hookSpecificOutput?.additionalContext ?? '';
}

/** One whole turn that finds and fixes the bug in the cart. Gives the id of its fix. */
export async function debugCart(session, root: string, answer = DIAGNOSIS) {
  await session.prompt(SYMPTOM);
  await run(session, 'npm test 2>&1 | tail -20', FAILING);
  await edit(session, root, 'Math.floor', 'Math.round');
  await run(session, 'npm test', '3 passed');
  return /fix-\w{10}/.exec((await session.stop(answer)).systemMessage)?.[0];
}
