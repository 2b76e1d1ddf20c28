// Runs the demo, and keeps its request and diff as an SVG that plays at their real pace.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

interface Line {
  text: string;
  seconds: number;
}

const FILE = join(__dirname, '..', 'docs', 'demo.svg');
const [CHAR_WIDTH, LINE_HEIGHT, MARGIN, FINAL_PAUSE] = [8.5, 19, 14, 20];
const COLOURS: Record<string, string | undefined> = { $: '#79c0ff', '+': '#7ee787', '-': '#ff7b72' };

async function demoLines(): Promise<Line[]> {
  const demo = spawn('sh', ['-c', 'npm run --silent demo 2>&1'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(demo, 'close');
  const lines: Line[] = [];
  for await (const text of createInterface({ input: demo.stdout })) {
    console.error(text);
    lines.push({ text, seconds: performance.now() / 1000 });
  }
  if ((await ended)[0] !== 0) throw new Error('the demo failed, so nothing is recorded');
  const first = lines.findIndex(({ text }) => text.startsWith('$ git agent run'));
  // The last two lines name the scratch folder.
  return lines.slice(first, -2).map(({ text, seconds }) => ({ text, seconds: seconds - (lines[first]?.seconds ?? 0) }));
}

const escaped = (text: string): string => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

function svgOf(lines: readonly Line[]): string {
  const length = (lines.at(-1)?.seconds ?? 0) + FINAL_PAUSE;
  const width = Math.ceil(Math.max(...lines.map(({ text }) => text.length)) * CHAR_WIDTH) + 2 * MARGIN;
  // It starts on the finished screen, which is also what a viewer without animation shows.
  const rows = lines.map(({ text, seconds }, row) => {
    const times = [0, FINAL_PAUSE - 1, FINAL_PAUSE - 1 + seconds].map((time) => (time / length).toFixed(4)).join(';');
    const animation = `<animate attributeName="opacity" values="1;0;1" keyTimes="${times}" calcMode="discrete" dur="${length.toFixed(1)}s" repeatCount="indefinite"/>`;
    return `<text x="${MARGIN}" y="${MARGIN + (row + 0.8) * LINE_HEIGHT}" fill="${COLOURS[text.charAt(0)] ?? '#e6edf3'}">${escaped(text)}${animation}</text>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" width="${width}" height="${lines.length * LINE_HEIGHT + 2 * MARGIN}" font-family="monospace" font-size="14">`,
    '<rect width="100%" height="100%" rx="6" fill="#0d1117"/>',
    ...rows,
    '</svg>\n',
  ].join('\n');
}

void demoLines().then((lines) => writeFileSync(FILE, svgOf(lines)));
