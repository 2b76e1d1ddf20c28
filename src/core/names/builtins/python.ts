// The names that Python provides, in the versions from 3.8 on.
import { wordSet } from '../facts';

export const PYTHON_MODULES = wordSet(`__future__ __main__ _thread _typeshed
  abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii
  binhex bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys
  compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses
  dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler
  fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp
  gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword
  lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt
  multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb
  pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile
  pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets
  select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile
  sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig
  syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize
  tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv
  warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`);

export const PYTHON_NAMES = wordSet(`__name__ __file__ __doc__ __package__ __spec__ __path__ __loader__ __builtins__
  __debug__ __import__ __class__ __annotations__ __module__ __qualname__ __dict__ _
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception
  ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError
  ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError
  KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented
  NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError
  PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning
  StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError True
  TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError
  UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError abs aiter all anext any ascii
  basestring bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright credits delattr
  dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex id
  input int isinstance issubclass iter len license list locals long map max memoryview min next object oct open ord
  pow print property quit range raw_input repr reveal_type reversed round set setattr slice sorted staticmethod str
  sum super tuple type unichr unicode vars xrange zip`);

/** Methods of the built-in types, and of the standard library's most used classes. */
export const PYTHON_METHODS = wordSet(`
  absolute add addClassCleanup addCleanup addFilter addHandler addTypeEqualityFunc add_argument add_argument_group
  add_mutually_exclusive_group add_note add_subparsers append appendleft as_integer_ratio as_posix as_uri
  assertAlmostEqual assertCountEqual assertDictEqual assertEqual assertFalse assertGreater assertGreaterEqual
  assertIn assertIs assertIsInstance assertIsNone assertIsNot assertIsNotNone assertLess assertLessEqual
  assertListEqual assertLogs assertMultiLineEqual assertNoLogs assertNotAlmostEqual assertNotEqual assertNotIn
  assertNotIsInstance assertNotRegex assertRaises assertRaisesRegex assertRegex assertSequenceEqual assertSetEqual
  assertTrue assertTupleEqual assertWarns assertWarnsRegex assert_any_call assert_called assert_called_once
  assert_called_once_with assert_called_with assert_has_calls assert_not_called astimezone attach_mock bit_count
  bit_length callHandlers capitalize casefold center chmod clear close combine configure_mock conjugate
  convert_arg_line_to_args copy count countTestCases critical ctime cwd date debug decode defaultTestResult detach
  difference difference_update discard doClassCleanups doCleanups dst elements encode end endswith enterClassContext
  enterContext error exception exists exit expand expandtabs expanduser extend extendleft fail failureException
  fatal fileno filter find findCaller findall finditer flush format format_help format_map format_usage from_bytes
  from_uri fromhex fromisocalendar fromisoformat fromkeys fromordinal fromtimestamp full_match fullmatch get
  getChild getChildren getEffectiveLevel get_default getvalue glob group groupdict groups handle hardlink_to
  hasHandlers hex home id index info insert intersection intersection_update isEnabledFor is_absolute
  is_block_device is_char_device is_dir is_fifo is_file is_integer is_junction is_mount is_relative_to is_reserved
  is_socket is_symlink isalnum isalpha isascii isatty isdecimal isdigit isdisjoint isidentifier islower isnumeric
  isocalendar isoformat isoweekday isprintable isspace issubset issuperset istitle isupper items iterdir join
  joinpath keys lchmod ljust log lower lstat lstrip makeRecord maketrans match mkdir mock_add_spec most_common
  move_to_end now open owner parse_args parse_intermixed_args parse_known_args parse_known_intermixed_args partition
  pop popitem popleft print_help print_usage read read_bytes read_text readable readline readlines readlink
  reconfigure register relative_to remove removeFilter removeHandler removeprefix removesuffix rename replace
  reset_mock resolve reverse rfind rglob rindex rjust rmdir rotate rpartition rsplit rstrip run samefile scanner
  search seek seekable setLevel setUp setUpClass set_defaults setdefault shortDescription skipTest sort span split
  splitlines start startswith stat strftime strip strptime sub subTest subn subtract swapcase symlink_to
  symmetric_difference symmetric_difference_update tearDown tearDownClass tell time timestamp timetuple timetz title
  to_bytes today toordinal total total_seconds touch translate truncate tzname union unlink update upper
  utcfromtimestamp utcnow utcoffset utctimetuple values walk warn warning weekday with_name with_segments with_stem
  with_suffix with_traceback writable write write_bytes write_text writelines zfill`);
