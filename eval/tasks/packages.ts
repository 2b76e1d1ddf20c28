// The published packages that our own tasks are set in.
import type { Package } from './definition';

const PYTEST = 'python -m pytest -q -x --tb=short -p no:cacheprovider';

const python = (spec: string, prelude: string): Package => ({ language: 'py', spec, runner: PYTEST, prelude });
const node = (spec: string, runner: string, prelude: string): Package => ({ language: 'js', spec, runner, prelude });

export const MORE = python('more-itertools==10.5.0', 'import more_itertools as mi');
export const BOLTONS = python(
  'boltons==24.1.0',
  'from boltons import iterutils, mathutils, strutils, timeutils; import datetime as dt',
);
export const TOOLZ = python('toolz==1.0.0', 'import toolz');
export const QS = node('qs@6.13.0', 'tape', "const qs = require('./lib'), utils = require('./lib/utils');");
export const URL_JS = node('url@0.11.4', 'mocha --bail --reporter=dot', "const url = require('./url');");
export const MINIMIST = node('minimist@1.2.8', 'tape', "const parse = require('.');");
export const PATH_JS = node('path-browserify@1.0.1', 'tape', "const path = require('.');");

export const PYTHON_TOOLS = ['pytest==8.3.4'];

/** What the JavaScript packages and their tests need. */
export const NODE_TOOLS =
  `tape@5.9.0 mocha@10.8.2 side-channel@1.0.6 punycode@1.4.1 qs@6.13.0 safer-buffer@2.1.2 for-each@0.3.3
  has-override-mistake@1.0.1 has-property-descriptors@1.0.2 has-symbols@1.0.3 has-bigints@1.0.2 iconv-lite@0.5.2
  object-inspect@1.13.2 mock-property@1.1.0 es-value-fixtures@1.5.0`.split(/\s+/);
