/* A made-up shop, and what its agents are scripted to say. */

const LOCAL_DAY = "  const day = order.placedAt.toLocaleDateString('sv');";

const writeFunction = (name: string, last: string): string => `export function ${name} {\n${LOCAL_DAY}\n  ${last}\n}\n`;

export const FILES = {
  'billing/invoice.ts': writeFunction('writeInvoice(order)', 'return { day, total: order.total };'),
  'reports/sales.ts': writeFunction('countSale(sales, order)', 'sales[day] = (sales[day] ?? 0) + order.total;'),
};

export const FIRST_BUG = 'Orders placed late in the evening get the wrong day on their invoice';

export const FIX = {
  file_path: 'billing/invoice.ts',
  old_string: LOCAL_DAY,
  new_string: '  const day = shopDay(order.placedAt);',
};

export const ANSWER = `Cause: the day was taken in the server's time zone, not the shop's
Ruled out: clock drift (every server is within a second of NTP)`;

export const SECOND_BUG = 'The sales report is wrong: it counts late evening orders on the next day';

export const COMMITS = [
  { file_path: FIX.file_path, daysAgo: 24, message: `Fix the day of late orders on invoices\n\n${ANSWER}` },
  {
    file_path: 'reports/sales.ts',
    daysAgo: 0,
    message: "Fix the day of late orders in the sales report\n\nCause: it too took the day in the server's time zone",
  },
];
