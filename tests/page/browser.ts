import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type LaunchOptions, launch } from 'puppeteer-core';

function findOnPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find((path) => existsSync(path));
}

/** Neither can look up a host name, so neither reaches anything but the tests' own files and servers. */
const OPTIONS: Record<'Chromium' | 'Firefox', LaunchOptions> = {
  Chromium: {
    executablePath: findOnPath('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'),
    args: [
      ...['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ...['--disable-gpu', '--force-prefers-reduced-motion'],
      // Its sandbox refuses root, and Ubuntu's runners forbid it.
      ...(process.getuid?.() === 0 || process.env.CI ? ['--no-sandbox'] : []),
    ],
  },
  Firefox: {
    browser: 'firefox',
    executablePath: findOnPath('firefox-esr', 'firefox', 'firefox.exe'),
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.proxy.type': 0,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'ui.prefersReducedMotion': 1,
    },
  },
};

export const BROWSERS = Object.entries(OPTIONS).map(([name, options]) => ({
  name,
  skip: !options.executablePath && `${name} is not on PATH`,
  launch: () => launch({ ...options, timeout: 120_000 }),
}));
