#!/usr/bin/env node
import { CommanderError } from 'commander';
import { diagnose } from '../platform/store-fault.js';
import { EXIT } from './exit-codes.js';
import { buildProgram } from './program.js';
import { tell } from './terminal.js';

// Errors are told apart by name, so that `--help` need not load the modules that define them.
function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  const { name, message, stack, code } = error as NodeJS.ErrnoException;
  const isExpected =
    /^(?:(?:Input|Storage|ResultFile)Error|StoreFault)$/.test(name) || code !== undefined;
  // The records' faults are named where they arise, so this database is a result.
  const isDamaged = diagnose(error)?.kind === 'damaged';
  const told = isDamaged ? 'The result file is damaged.' : message;
  tell(`legwork: ${isExpected ? told : (stack ?? message)}`);
  return name === 'InputError' ? EXIT.badInput : EXIT.failed;
}

// A reader that has gone, such as `head`, is no reason to lose a crawl.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await buildProgram((code) => (process.exitCode = code)).parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}
