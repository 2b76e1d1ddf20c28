import { lines, refactor, refusal } from './refactor';

const move = (files, names, destination, owner) =>
  refactor(files, { kind: 'moveSymbols', path: 'pkg/rate.py', names: names.split(' '), destination, owner });
const inPackage = (rate, others = {}) => ({ 'pkg/__init__.py': '', 'pkg/rate.py': rate, ...others });

describe('functions into a class', () => {
  const RATE = lines(
    '__all__ = ["fee", "levy", "other"]',
    '',
    '',
    '# Rounds up.',
    'def fee(x):',
    '    """The fee."""',
    '    return """a',
    'b""" * x',
    '',
    '',
    'def other():',
    '    return fee(1)',
    '',
    '',
    'def levy(x):',
    '    return fee(x)',
  );

  test('they become static methods, a string keeps its lines, and each kind of use follows', async () => {
    const { changed } = await move(
      inPackage(RATE, {
        'pkg/bill.py': lines('from .rate import fee as cost, levy, other', '', 'print(cost(1), levy(2), other())'),
        'tests/test_a.py': lines('from pkg import rate', '', 'rate.fee(1)', 'patch("pkg.rate.levy")'),
      }),
      'fee levy',
      'pkg/rate.py',
      'Tolls',
    );
    expect(changed).toEqual({
      'pkg/rate.py': lines(
        '__all__ = ["Tolls", "other"]',
        '',
        '',
        'class Tolls:',
        '    # Rounds up.',
        '    @staticmethod',
        '    def fee(x):',
        '        """The fee."""',
        '        return """a',
        'b""" * x',
        '',
        '    @staticmethod',
        '    def levy(x):',
        '        return Tolls.fee(x)',
        '',
        '',
        'def other():',
        '    return Tolls.fee(1)',
      ),
      'pkg/bill.py': lines('from .rate import Tolls, other', '', 'print(Tolls.fee(1), Tolls.levy(2), other())'),
      'tests/test_a.py': lines('from pkg import rate', '', 'rate.Tolls.fee(1)', 'patch("pkg.rate.Tolls.levy")'),
    });
  });

  test('they join a class that exists, and CRLF stays', async () => {
    const crlf = (...all) => lines(...all).replaceAll('\n', '\r\n');
    const files = inPackage(crlf('class Tolls:', '    VAT = 2', '', '', 'def fee(x):', '    return x'));
    expect((await move(files, '*', 'pkg/rate.py', 'Tolls')).changed['pkg/rate.py']).toBe(
      crlf('class Tolls:', '    VAT = 2', '', '    @staticmethod', '    def fee(x):', '        return x'),
    );
  });

  test('the class stands below what a default value needs', async () => {
    const rate = lines('def fee():', '    pass', '', '', 'VAT = 2', '', '', 'def levy(x=VAT):', '    pass');
    const { changed } = await move(inPackage(rate), 'fee levy', 'pkg/rate.py', 'Tolls');
    expect(changed['pkg/rate.py']).toMatch(/^VAT = 2\n\n\nclass Tolls:/);
  });

  test('they may go to a class in a new file', async () => {
    const { changed } = await move(inPackage(RATE), 'levy', 'pkg/tolls.py', 'Tolls');
    expect(changed['pkg/tolls.py']).toContain('class Tolls:\n    @staticmethod\n    def levy(x):\n');
  });

  test.each([
    [lines('def fee():', '    return 1', 'VAT = fee()', 'def levy(x=VAT):', '    pass'), 'reply', /while it loads/],
    [lines('__n = 1', 'def fee():', '    return __n', 'def levy():', '    pass'), 'reply', /__n/],
    [lines('fee = 1', 'def levy():', '    pass'), 'usage', /fee is not a function/],
    [lines('Tolls = 1', 'def fee():', '    pass', 'def levy():', '    pass'), 'usage', /no class/],
  ])('it refuses what would break: %#', async (rate, kind, words) => {
    await expect(move(inPackage(rate), 'fee levy', 'pkg/rate.py', 'Tolls')).rejects.toMatchObject(refusal(kind, words));
  });

  test('it refuses where an importer has the name of the class', async () => {
    const files = inPackage(RATE, { 'pkg/bill.py': lines('from .rate import fee', 'Tolls = fee(1)') });
    await expect(move(files, 'fee', 'pkg/rate.py', 'Tolls')).rejects.toMatchObject(refusal('usage', /bill.py:2/));
  });
});

describe('a method out of its class', () => {
  const shop = (...method) =>
    lines('class Shop:', ...method, '', '    def sell(self):', '        return self.base_fee(1)');

  test('one that reads its object takes it as an argument, also from another file', async () => {
    const bill = lines('from pkg.rate import Shop', '', 'shop = Shop()', 'shop.base_fee(2)');
    const files = inPackage(shop('    def base_fee(self, x):', '        return self.rate * x'), {
      'pkg/bill.py': bill,
    });
    expect((await move(files, 'Shop.base_fee', 'pkg/rate.py')).changed).toEqual({
      'pkg/rate.py': lines(
        'def base_fee(self, x):',
        '    return self.rate * x',
        '',
        '',
        'class Shop:',
        '    def sell(self):',
        '        return base_fee(self, 1)',
      ),
      'pkg/bill.py': lines('from pkg.rate import Shop, base_fee', '', 'shop = Shop()', 'base_fee(shop, 2)'),
    });
  });

  test.each([
    [['    def base_fee(', '        self,', '        x,', '    ):'], 'def base_fee(\n    x,\n):\n'],
    [['    @staticmethod', '    def base_fee(x):'], 'def base_fee(x):\n'],
  ])('one that does not read it loses it: %j', async (head, expected) => {
    const files = inPackage(shop(...head, '        return x.__class__'));
    const { changed } = await move(files, 'Shop.base_fee', 'pkg/fees.py');
    expect(changed['pkg/fees.py']).toBe(`${expected}    return x.__class__\n`);
    expect(changed['pkg/rate.py']).toMatch(/import base_fee\n[^]*return base_fee\(1\)/);
  });

  test.each([
    [shop('    def base_fee(self, x):', '        return super().other()'), /super/],
    [shop('    @classmethod', '    def base_fee(cls, x):', '        return x'), /classmethod/],
    [
      `${shop('    def base_fee(self, x):', '        return x')}class Stall(Shop):\n    def base_fee(self, x):\n        return 0\n`,
      /another class/,
    ],
    [`${shop('    def base_fee(self, x):', '        return self.x')}hook = Shop().base_fee\n`, /need base_fee to be/],
  ])('it refuses what needs the class: %#', async (rate, words) => {
    await expect(move(inPackage(rate), 'Shop.base_fee', 'pkg/fees.py')).rejects.toMatchObject(refusal('reply', words));
  });
});

describe('a rename that keeps the export', () => {
  const rename = (files, path) =>
    refactor(files, { kind: 'renameSymbol', path, name: 'base_fee', newName: 'toll', keepsExport: true });

  test.each(['base_fee', 'base_fee as base_fee'])('the package imports %s, and its users stay', async (item) => {
    const { changed } = await rename(
      {
        'pkg/__init__.py': lines(`from .rate import ${item}`, '', '__all__ = ["base_fee"]'),
        'pkg/rate.py': lines('def base_fee():', '    pass'),
        'pkg/bill.py': lines('from .rate import base_fee', 'base_fee()'),
        'tests/test_a.py': lines('import pkg', 'from pkg import base_fee', 'pkg.base_fee(base_fee())'),
      },
      'pkg/rate.py',
    );
    expect(changed).toEqual({
      'pkg/__init__.py': lines('from .rate import toll as base_fee', '', '__all__ = ["base_fee"]'),
      'pkg/rate.py': lines('def toll():', '    pass'),
      'pkg/bill.py': lines('from .rate import toll', 'toll()'),
    });
  });

  test('an index file does the same', async () => {
    const files = {
      'src/index.js': "export { base_fee } from './rate.js';\n",
      'src/rate.js': 'export function base_fee() {}\n',
      'app.js': "import { base_fee } from './src/index.js';\nbase_fee();\n",
    };
    expect((await rename(files, 'src/rate.js')).changed).toEqual({
      'src/index.js': "export { toll as base_fee } from './rate.js';\n",
      'src/rate.js': 'export function toll() {}\n',
    });
  });

  test('without such an export it is refused', async () => {
    const files = { 'a.py': lines('def base_fee():', '    pass') };
    await expect(rename(files, 'a.py')).rejects.toMatchObject(refusal('usage', /exports base_fee/));
  });
});
