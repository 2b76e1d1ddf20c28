// The names that JavaScript's hosts and TypeScript provide.
import globals from 'globals';
import { wordSet } from '../facts';

const HOSTS = ['builtin', 'node', 'jest', 'mocha', 'jasmine', 'vitest', 'amd'] as const;
const { browser, worker, serviceworker } = globals;

export const JAVASCRIPT_NAMES = new Set([
  ...HOSTS.flatMap((host) => Object.keys(globals[host])),
  // Plain words such as `name`, `status` and `find` are far more often mistakes than properties of the window.
  ...[browser, worker, serviceworker].flatMap(Object.keys).filter((name) => /[A-Z]/.test(name)),
  ...wordSet(`arguments window document self location history alert confirm prompt screen caches customElements Deno Bun
    Partial Required Readonly Record Pick Omit Exclude Extract NonNullable Parameters ConstructorParameters ReturnType
    InstanceType ThisType ThisParameterType OmitThisParameter Awaited Uppercase Lowercase Capitalize Uncapitalize NoInfer
    ReadonlyArray ReadonlyMap ReadonlySet ArrayLike PromiseLike Iterable IterableIterator AsyncIterable AsyncIterator
    AsyncIterableIterator Generator AsyncGenerator IteratorResult PropertyKey PropertyDescriptor TemplateStringsArray
    RegExpMatchArray RegExpExecArray ArrayBufferView ArrayBufferLike ErrorOptions RequestInit RequestInfo ResponseInit
    HeadersInit BodyInit NodeJS JSX React bigint const intrinsic`),
]);

export const BROWSER_NAMES = new Set(Object.keys(browser));

export const NODE_MODULES = wordSet(`assert async_hooks buffer child_process cluster console constants crypto dgram
  diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode
  querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib
  bun vscode electron`);

const CLASSES = [Object, Array, String, Number, Date, RegExp, Map, Set, Promise, Error, Uint8Array, DataView, Symbol];

export const JAVASCRIPT_METHODS = new Set([
  ...[...CLASSES, ...CLASSES.map(({ prototype }) => prototype as object), Math, JSON, Reflect].flatMap(
    Object.getOwnPropertyNames,
  ),
  ...wordSet(`on once off emit addListener removeListener removeAllListeners addEventListener removeEventListener write end
    pipe read close destroy next return throw log warn error info debug json text abort subarray ref unref querySelector
    querySelectorAll getElementById createElement appendChild setAttribute getAttribute preventDefault append remove`),
]);
