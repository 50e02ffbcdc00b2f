/* Preloaded into the product, to move its clock or to make its nth change to the disk go wrong. */
const fs = require('node:fs');

const { CLOCK_FILE, FAULT, FAULT_AT, FAULT_PATH = '' } = process.env;

if (CLOCK_FILE) {
  const { readFileSync } = fs;
  const RealDate = Date;
  const now = () => RealDate.now() + Number(readFileSync(CLOCK_FILE, 'utf8'));
  globalThis.Date = class extends RealDate {
    static now = now;
    constructor(...args) {
      super(...(args.length > 0 ? args : [now()]));
    }
  };
}

let count = 0;

function before(names, act) {
  for (const name of names) {
    const real = fs[name];
    fs[name] = (...args) => {
      const paths = name === 'renameSync' ? args.join() : String(args[0]);
      if (paths.includes(FAULT_PATH) && ++count === Number(FAULT_AT)) act(real, args);
      return real(...args);
    };
  }
}

const CHANGES = ['renameSync', 'unlinkSync', 'rmSync', 'rmdirSync', 'writeFileSync'];
if (FAULT === 'kill') before(CHANGES, () => process.kill(process.pid, 'SIGKILL'));
if (FAULT === 'lose-lock') {
  before(['unlinkSync'], () => fs.rmSync('.git/engineering-board/locks/held', { recursive: true }));
}
if (FAULT === 'full') {
  before(['writeFileSync'], (write, [file, data, options]) => {
    write(file, data.slice(0, data.length / 2), options);
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  });
}
