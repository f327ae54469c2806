import { FORMAT_VERSION } from '../../results/schema.js';
import { compareFiles } from '../../service/comparison.js';
import { resultPathNamed } from './operand.js';
import { describeComparison } from './view.js';
import { withPlatform, type CommandOptions } from '../session.js';
import { answer, answerJsonList } from '../terminal.js';

export function diff(before: string, after: string, options: CommandOptions): Promise<void> {
  return withPlatform(options, async (platform) => {
    const { summary, changes } = compareFiles(
      await resultPathNamed(platform, before),
      await resultPathNamed(platform, after),
    );
    if (options.json)
      await answerJsonList({ formatVersion: FORMAT_VERSION, ...summary }, 'changes', changes);
    else answer(describeComparison(summary, changes));
  });
}
