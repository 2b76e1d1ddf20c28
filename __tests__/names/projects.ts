// A small project in each language. An edit is: the file, old text, new text, and what is reported first, if anything.
const finding = (text) => new RegExp(`^finding .*${text}`);
const doubt = (text) => new RegExp(`^doubt .*${text}`);

export const PROJECTS = {
  python: {
    files: {
      'pyproject.toml': '[project]\nname = "shop"\ndependencies = ["PyYAML>=6", "Pillow"]\n',
      'src/shop/__init__.py': '',
      'src/shop/rate.py':
        'def fee(n, *, low=0):\n    return n\n\nclass Base:\n    def is_open(self):\n        return 1\n',
      'src/shop/till.py':
        'import os\nfrom . import rate\nfrom .rate import Base, fee\n\nclass Till(Base):\n    def add(self, n):\n        self.sum = fee(n)\n        return n\n',
      'main.py': 'def run(till):\n    return till.is_open()\n',
    },
    edits: [
      [
        'src/shop/till.py',
        'return n',
        'return self.is_open(), self.sum, rate.fee(1, low=2), [k for k in os.sep], len(n)',
      ],
      ['src/shop/till.py', 'import os', 'import os, yaml, PIL.Image, json, shop.rate'],
      ['src/shop/till.py', 'import os', 'try:\n    import ujson\nexcept ImportError:\n    ujson = None'],
      ['src/shop/till.py', 'return n', 'return math.floor(n)', finding('math is not defined')],
      ['src/shop/till.py', 'return n', 'return add(n)', finding('add is not defined')],
      ['src/shop/till.py', 'return n', 'return self.is_full()', finding('Till has no is_full.*is_open')],
      ['src/shop/till.py', 'return n', 'return rate.fees(n)', finding('has no fees; did you mean fee')],
      ['src/shop/till.py', 'return n', 'return fee(n, high=1)', finding('no parameter high')],
      ['src/shop/till.py', 'return n', 'return self.add()', finding('lacks n')],
      ['src/shop/till.py', 'return n', 'return n.apend(1)', doubt('did you mean append')],
      ['src/shop/till.py', 'import os', 'import requests', finding('requests is not a dependency in pyproject')],
      ['src/shop/till.py', 'import os', 'from .taxes import vat', finding('no module .taxes')],
      ['src/shop/till.py', 'Base, fee', 'Base', finding('fee is still used')],
      ['src/shop/rate.py', 'def fee', 'def toll', finding('till.py: fee is still used')],
      ['src/shop/rate.py', 'def is_open', 'def opened', finding('main.py: is_open is still used')],
      ['src/shop/rate.py', 'fee(n,', 'fee(n, m,', finding('till.py: this call.*lacks m')],
      ['src/shop/rate.py', 'fee(n,', 'fee(n, m=1,'],
    ],
  },
  javascript: {
    files: {
      'package.json': '{ "dependencies": { "kleur": "4" } }',
      'rate.js': 'function fee(n) {\n  return n;\n}\nmodule.exports = { fee };\n',
      'till.js':
        "const { fee } = require('./rate');\nconst rate = require('./rate');\nclass Till {\n  add(n) {\n    this.sum = fee(n);\n    return n;\n  }\n}\n",
    },
    edits: [
      [
        'till.js',
        'return n',
        "return [this.sum, rate.fee(1), require('kleur'), require('node:fs'), typeof x === 'object', URL]",
      ],
      ['till.js', 'return n', '{ const k = 1; } return k', finding('k is not defined')],
      ['till.js', 'return n', 'return this.isFull()', finding('Till has no isFull')],
      ['till.js', 'return n', 'return rate.toll(n)', finding('does not export toll')],
      ['till.js', 'return n', "return require('dayjs')", finding('dayjs is not a dependency')],
      ['till.js', 'return n', "return require('./tax')", finding('no module ./tax')],
      ['till.js', 'return n', 'return fee()', doubt('lacks n')],
      ['rate.js', '{ fee }', '{ toll: fee }', finding('till.js: fee is still used')],
      ['rate.js', '(n) {\n  return n', '(n, m) {\n  return n * m', finding('till.js: this call.*lacks m')],
      ['rate.js', '(n) {\n  return n', '(n, m) {\n  return n * (m ?? 1)'],
    ],
  },
  typescript: {
    files: {
      'rate.ts':
        'export const fee = (n: number) => n;\nexport type Coin = number;\nexport default function tax(n: number) {}\n',
      'index.ts': "export * from './rate.js';\n",
      'till.ts':
        "import { fee as cost } from '.';\nimport vat from './rate';\nexport const add = <T>(n: T) => [cost(1), vat(2)];\n",
    },
    edits: [
      ['till.ts', '(n: T)', '(n: Partial<T>, { a = 1, ...b }: { [K in keyof T]: K })'],
      ['till.ts', '(n: T)', '(n: Coin)', finding('Coin is not defined')],
      ['till.ts', 'fee as', 'fees as', finding('does not export fees; did you mean fee')],
      ['till.ts', 'cost(1)', 'cost(1, 2)', finding('takes 1 argument')],
      ['rate.ts', 'export const', 'const', finding('till.ts: fee is still used.*no longer exports')],
      ['rate.ts', 'fee = (n: number', 'fee = (n: number, m: number', finding('till.ts: this call')],
      ['rate.ts', 'tax(n: number', 'tax(n: number, m: number', finding('till.ts: this call')],
      ['rate.ts', 'tax(n: number', 'levy(n: number, m?: number'],
    ],
  },
  vue: {
    files: { 'Till.vue': '<template><p>{{ sum }}</p></template>\n<script setup>\nconst sum = 1;\n</script>\n' },
    edits: [
      ['Till.vue', '= 1', "= defineProps(['a'])"],
      ['Till.vue', '= 1', '= addUp(1)', finding('addUp is not defined')],
    ],
  },
  go: {
    files: {
      'go.mod': 'module example.com/shop\n\nrequire github.com/a/go-yaml v1.0.0\n',
      'rate/rate.go': 'package rate\n\nfunc Fee(n int) int { return n }\n',
      'base.go':
        'package shop\n\ntype Base struct{ sum int }\n\nfunc (b *Base) IsOpen() bool { return true }\nfunc half(n int) int { return n }\n',
      'till.go':
        'package shop\n\nimport "example.com/shop/rate"\n\ntype Till struct{ Base }\n\nfunc (t *Till) Add(n int) int {\n\tt.IsOpen()\n\thalf(rate.Fee(n) + 1)\n\treturn n\n}\n',
    },
    edits: [
      ['till.go', 'return n', 'for i, v := range []Base{{sum: 1}} { n += i + v.sum + t.sum }\n\treturn half(n)'],
      ['till.go', 'import ', 'import "github.com/a/go-yaml"\nimport "fmt"\nimport '],
      ['till.go', 'return n', 'return strings.Count(n)', finding('strings is not defined')],
      ['till.go', 'return n', 'return t.IsFull()', finding('Till has no IsFull')],
      ['till.go', 'return n', 'return rate.Toll(n)', finding('has no Toll')],
      ['till.go', 'import ', 'import "github.com/b/uuid"\nimport ', finding('not a dependency in go.mod')],
      ['base.go', 'half', 'halve', finding('till.go: half is still used')],
      ['base.go', 'IsOpen', 'Opened', finding('till.go: IsOpen is still used')],
      ['rate/rate.go', 'n int', 'n, m int', finding('till.go: this call.*lacks m')],
    ],
  },
  rust: {
    files: {
      'Cargo.toml': '[package]\nname = "shop"\n[dependencies]\nserde-json = "1"\n',
      'src/lib.rs': 'mod rate;\nmod till;\n',
      'src/rate.rs': 'pub fn fee(n: u8) -> u8 { n }\n',
      'src/till.rs':
        'use crate::rate::fee;\npub struct Till { sum: u8 }\nimpl Till {\n    fn add(&self, n: u8) -> u8 {\n        fee(n);\n        n + 0\n    }\n}\n',
    },
    edits: [
      [
        'src/till.rs',
        'n + 0',
        'if let Some(k) = serde_json::from(self.sum) { Self::add(self, k) } else { super::rate::fee(self.add(1)) }',
      ],
      ['src/till.rs', 'n + 0', 'HashMap::new()', finding('HashMap is not defined')],
      ['src/till.rs', 'n + 0', 'println!("{}", toll(n))', finding('toll is not defined')],
      ['src/till.rs', 'n + 0', 'self.is_full()', finding('Till has no is_full')],
      ['src/till.rs', 'n + 0', 'self.add()', finding('lacks n')],
      ['src/till.rs', 'use ', 'use rand::Rng;\nuse ', finding('rand is not defined')],
      ['src/lib.rs', 'mod till;', 'mod till;\nmod tax;', finding('no module tax')],
      ['src/rate.rs', 'fee', 'toll', finding('till.rs: fee is still used')],
      ['src/rate.rs', 'n: u8', 'n: u8, m: u8', finding('till.rs: this call.*lacks m')],
    ],
  },
  java: {
    files: {
      'pom.xml': '<project><groupId>com.shop</groupId></project>',
      'src/shop/Rate.java':
        'package shop;\nclass Rate {\n  static int fee(int n) { return n; }\n  boolean isOpen() { return true; }\n}\n',
      'src/shop/Till.java':
        'package shop;\nclass Till extends Rate {\n  int sum;\n  int add(int n) {\n    Rate.fee(n);\n    return n;\n  }\n}\n',
    },
    edits: [
      [
        'src/shop/Till.java',
        'return n',
        'Rate r = new Rate(); return isOpen() && r.isOpen() ? Math.abs(sum) : hashCode()',
      ],
      ['src/shop/Till.java', 'return n', 'return isFull()', finding('isFull is not defined')],
      ['src/shop/Till.java', 'return n', 'return this.isFull()', finding('Till has no isFull')],
      ['src/shop/Till.java', 'return n', 'return new ArrayList<>()', finding('ArrayList is not defined')],
      ['src/shop/Till.java', 'class', 'import org.joda.time.Days;\nclass', doubt('not a dependency in pom.xml')],
      ['src/shop/Rate.java', 'fee', 'toll', finding('Till.java: fee is still used')],
      ['src/shop/Rate.java', 'int n', 'int n, int m', finding('Till.java: this call.*lacks m')],
    ],
  },
  kotlin: {
    files: {
      'shop/Rate.kt': 'package shop\n\nfun fee(n: Int): Int {\n  return n\n}\n',
      'shop/Till.kt':
        'package shop\n\nclass Till(val sum: Int) {\n  fun add(n: Int): Int {\n    fee(n)\n    return n\n  }\n}\n',
    },
    edits: [
      ['shop/Till.kt', 'return n', 'return listOf(sum).map { it + fee(n = 1) }.first()'],
      ['shop/Till.kt', 'return n', 'return isFull()', finding('isFull is not defined')],
      ['shop/Till.kt', 'return n', 'return this.isFull()', finding('Till has no isFull')],
      ['shop/Rate.kt', 'fee', 'toll', finding('Till.kt: fee is still used')],
      ['shop/Rate.kt', 'n: Int', 'n: Int, m: Int', finding('Till.kt: this call.*lacks m')],
      ['shop/Rate.kt', 'n: Int', 'n: Int, m: Int = 1'],
    ],
  },
  csharp: {
    files: {
      'Rate.cs': 'class Rate {\n  public static int Fee(int n) { return n; }\n}\n',
      'Till.cs':
        'using System;\nclass Till {\n  int sum;\n  int Put(int n) {\n    Rate.Fee(n);\n    return n;\n  }\n}\n',
    },
    edits: [
      ['Till.cs', 'return n', 'var all = new List<int>(); return Math.Abs(this.sum) + Put(n: all.Count)'],
      ['Till.cs', 'return n', 'return IsFull()', finding('IsFull is not defined')],
      ['Till.cs', 'return n', 'return this.IsFull()', finding('Till has no IsFull')],
      ['Till.cs', 'return n', 'return total', finding('total is not defined')],
      ['Rate.cs', 'Fee', 'Toll', finding('Till.cs: Fee is still used')],
      ['Rate.cs', 'class Rate', 'class Price', finding('Till.cs: Rate is still used')],
      ['Rate.cs', 'int n', 'int n, int m', finding('Till.cs: this call.*lacks m')],
    ],
  },
  c: {
    files: {
      'rate.h': 'int fee(int n);\n',
      'rate.c': '#include "rate.h"\nint fee(int n) { return n; }\n',
      'till.c':
        '#include <stdio.h>\n#include "rate.h"\nstatic int half(int n) { return 1; }\nint add(int n) {\n  half(fee(n));\n  return n;\n}\n',
    },
    edits: [
      ['till.c', 'return n', 'size_t k = EOF; return printf("%d", fee(k))'],
      ['till.c', 'return n', 'return is_full(n)', finding('is_full is not defined')],
      ['till.c', 'return n', 'return sqrt(n)', finding('needs #include <math.h>')],
      ['till.c', 'return n', 'return fee()', finding('lacks n')],
      ['till.c', 'half(int n', 'half(int n, int m', finding('lacks m')],
      ['rate.c', 'fee', 'toll', finding('till.c: fee is still used')],
    ],
  },
  cpp: {
    files: {
      'till.hpp': 'class Till {\n  int sum;\n  int add(int n, int m = 0);\n  int half(int n) { return n; }\n};\n',
      'till.cpp': '#include <vector>\n#include "till.hpp"\nint Till::add(int n, int m) {\n  half(n);\n  return n;\n}\n',
    },
    edits: [
      ['till.cpp', 'return n', 'std::vector<int> v; v.push_back(sum); return this->add(static_cast<int>(m))'],
      ['till.cpp', 'return n', 'return is_full(n)', finding('is_full is not defined')],
      ['till.cpp', 'return n', 'return this->is_full()', finding('Till has no is_full')],
      ['till.hpp', 'half', 'halve', finding('till.cpp: half is still used')],
      ['till.hpp', 'half(int n', 'half(int n, int m', finding('till.cpp: this call')],
    ],
  },
  ruby: {
    files: {
      Gemfile: "gem 'rack'\n",
      'rate.rb': 'class Rate\n  def fee(n)\n    n\n  end\nend\n',
      'till.rb':
        "require_relative 'rate'\nclass Till < Rate\n  attr_reader :total\n  def add(n)\n    fee(n)\n    n + 0\n  end\nend\n",
    },
    edits: [
      ['till.rb', 'n + 0', "require 'json'; require 'rack'; [total].each { |k| puts k, Rate.new.fee(1) }"],
      ['till.rb', 'n + 0', 'full?(n)', finding('full\\? is not defined')],
      ['till.rb', 'n + 0', 'self.is_full', finding('Till has no is_full')],
      ['till.rb', 'n + 0', "require 'httparty'", finding('not a dependency in Gemfile')],
      ['till.rb', "'rate'", "'rates'", finding('no module')],
      ['rate.rb', 'fee', 'toll', finding('till.rb: fee is still used')],
      ['rate.rb', 'fee(n', 'fee(n, m', finding('till.rb: this call.*lacks m')],
    ],
  },
  php: {
    files: {
      'rate.php': '<?php\nfunction fee($n) { return $n; }\n',
      'till.php': '<?php\nclass Till {\n  private $sum;\n  function add($n) {\n    fee($n);\n    return $n;\n  }\n}\n',
    },
    edits: [
      [
        'till.php',
        'return $n',
        "preg_match('/a/', $n, $m); foreach ($m as $k => $v) { return strlen($this->sum . $k . $v); }",
      ],
      ['till.php', 'return $n', 'return isFull($n)', finding('isFull is not defined')],
      ['till.php', 'return $n', 'return $total', finding('total is not defined')],
      ['till.php', 'return $n', 'return $this->isFull()', finding('Till has no isFull')],
      ['rate.php', 'fee', 'toll', finding('till.php: fee is still used')],
      ['rate.php', '($n', '($n, $m', finding('till.php: this call.*lacks m')],
    ],
  },
  lua: {
    files: {
      'rate.lua': 'local M = {}\nfunction M.fee(n)\n  return n\nend\nreturn M\n',
      'till.lua':
        "local rate = require('rate')\nlocal Till = {}\nfunction Till:add(n)\n  rate.fee(n)\n  return n\nend\n",
    },
    edits: [
      ['till.lua', 'return n', 'for k, v in pairs(n) do self.sum = math.floor(k + v) end\n  return self:add(self.sum)'],
      ['till.lua', 'return n', 'return is_full(n)', finding('is_full is not defined')],
      ['till.lua', 'return n', 'return self:is_full()', finding('Till has no is_full')],
      ['rate.lua', 'fee', 'toll', finding('till.lua: fee is still used')],
      ['rate.lua', '(n)\n  return n', '(n, m)\n  return n * m', finding('till.lua: this call.*lacks m')],
    ],
  },
  shell: {
    files: { 'lib.sh': 'say_hi() { echo hi; }\n', 'run.sh': '. ./lib.sh\nsay_hi\nexit 0\n' },
    edits: [
      ['run.sh', 'exit 0', 'curl -s x | jq . && say_hi'],
      ['run.sh', 'exit 0', 'log_error oops', doubt('log_error is not defined')],
      ['lib.sh', 'say_hi', 'greet', finding('run.sh: say_hi is still used')],
    ],
  },
  haskell: {
    files: {
      'src/Rate.hs': 'module Rate where\nfee :: Int -> Int\nfee n = n\n',
      'src/Till.hs':
        'module Till where\nimport Rate\nimport qualified Rate as R\nadd :: Int -> Int\nadd n = fee n + 0\n',
    },
    edits: [
      ['src/Till.hs', '+ 0', '+ sum (map (\\k -> R.fee k) ks) where ks = [n]'],
      ['src/Till.hs', '+ 0', '+ isFull n', finding('isFull is not defined')],
      ['src/Till.hs', '+ 0', '+ R.toll n', finding('has no toll')],
      ['src/Rate.hs', 'fee :: Int -> Int\nfee', 'toll :: Int -> Int\ntoll', finding('Till.hs: fee is still used')],
    ],
  },
};
