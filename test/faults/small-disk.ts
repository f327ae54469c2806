import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, test } from '@jest/globals';

const mounted = [];

function mount() {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'legwork-disk-'));
  const isMounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', dir]).status === 0;
  if (isMounted) mounted.push(dir);
  else fs.rmdirSync(dir);
  return isMounted ? dir : null;
}

function unmountAll() {
  for (const dir of mounted.splice(0)) {
    spawnSync('umount', ['--lazy', dir]);
    fs.rmdirSync(dir);
  }
}

afterEach(unmountAll);
const canMount = mount() !== null;
unmountAll();

export function testOnSmallDisk(title, body, define = test) {
  if (!canMount)
    return test.skip(`${title} (skipped: mounting a tmpfs is not allowed here)`, () => {});
  define(title, () => {
    const dir = mount();
    const ballast = path.join(dir, 'ballast');
    const empty = () => fs.rmSync(ballast, { force: true });
    const fill = (bytesLeft = 0) => {
      empty();
      const { bavail, bsize } = fs.statfsSync(dir);
      try {
        fs.writeFileSync(ballast, Buffer.alloc(bavail * bsize - bytesLeft));
      } catch (error) {
        // Another process may take some of the room meanwhile.
        if (error.code !== 'ENOSPC') throw error;
      }
    };
    return body({ dir, fill, empty });
  });
}
