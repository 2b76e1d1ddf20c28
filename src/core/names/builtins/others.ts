// The names that the other languages provide without an import, and their libraries' most used methods.
import { wordSet } from '../facts';

export const GO_NAMES =
  wordSet(`_ any append bool byte cap clear close comparable complex complex64 complex128 copy delete
  error false float32 float64 imag int int8 int16 int32 int64 iota len make max min new nil panic print println real
  recover rune string true uint uint8 uint16 uint32 uint64 uintptr`);

export const GO_PACKAGES =
  wordSet(`C archive bufio builtin bytes cmp compress container context crypto database debug embed
  encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect
  regexp runtime slices sort strconv strings structs sync syscall testing text time unicode unique unsafe uuid weak`);

export const GO_METHODS =
  wordSet(`Error String Read Write Close Len Less Swap Lock Unlock RLock RUnlock Add Done Wait Get Set
  Run Fatal Fatalf Errorf Log Logf Skip Skipf Helper WriteString WriteByte WriteRune Bytes Reset Load Store Unwrap`);

export const RUST_NAMES =
  wordSet(`Self in move else std core alloc proc_macro test Option Some None Result Ok Err Vec String Box ToString
  ToOwned Clone Copy Send Sync Sized Unpin Drop Fn FnMut FnOnce AsyncFn AsyncFnMut AsyncFnOnce AsRef AsMut Into From TryFrom
  TryInto Default Iterator IntoIterator FromIterator Extend DoubleEndedIterator ExactSizeIterator PartialEq Eq PartialOrd
  Ord Future IntoFuture drop size_of size_of_val align_of align_of_val bool char str f32 f64 i8 i16 i32 i64 i128 isize u8
  u16 u32 u64 u128 usize _ assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq
  debug_assert_ne env eprint eprintln file format format_args include include_bytes include_str line matches module_path
  option_env panic print println stringify thread_local todo unimplemented unreachable vec write writeln`);

/** What a derive or a blanket implementation gives to a type. */
export const RUST_UNIVERSAL = `clone clone_from to_string to_owned into from try_into try_from default eq ne cmp partial_cmp
  lt le gt ge min max clamp hash fmt borrow borrow_mut into_iter type_id as_ref as_mut`;

export const RUST_METHODS =
  wordSet(`new len is_empty iter iter_mut map map_err map_or and_then or_else ok ok_or ok_or_else
  err unwrap unwrap_or unwrap_err unwrap_or_else unwrap_or_default expect is_some is_none is_ok is_err push push_str pop
  insert remove get get_mut contains contains_key extend collect filter filter_map flat_map fold find any all sum count
  rev zip take skip next last first join split trim lines chars bytes parse as_str as_bytes as_deref to_str to_vec cloned
  copied sort sort_by starts_with ends_with replace enumerate keys values entry lock read write flush abs`);

export const JAVA_NAMES =
  wordSet(`java javax jakarta org com net io sun jdk android androidx var Object String CharSequence
  StringBuilder StringBuffer Boolean Byte Character Short Integer Long Float Double Number Void Math StrictMath System
  Runtime Process ProcessBuilder ProcessHandle Thread ThreadGroup ThreadLocal InheritableThreadLocal Runnable Class
  ClassLoader ClassValue Package Module Enum Record Iterable Comparable Cloneable AutoCloseable Appendable Readable
  StackTraceElement StackWalker SecurityManager ScopedValue IO Override Deprecated SuppressWarnings SafeVarargs
  FunctionalInterface Throwable Exception Error RuntimeException ArithmeticException ArrayIndexOutOfBoundsException
  ArrayStoreException ClassCastException ClassNotFoundException CloneNotSupportedException IllegalAccessException
  IllegalArgumentException IllegalMonitorStateException IllegalStateException IllegalThreadStateException
  IndexOutOfBoundsException InstantiationException InterruptedException NegativeArraySizeException NoSuchFieldException
  NoSuchMethodException NullPointerException NumberFormatException ReflectiveOperationException SecurityException
  StringIndexOutOfBoundsException TypeNotPresentException UnsupportedOperationException AbstractMethodError AssertionError
  ExceptionInInitializerError IllegalAccessError IncompatibleClassChangeError InternalError LinkageError
  NoClassDefFoundError NoSuchFieldError NoSuchMethodError OutOfMemoryError StackOverflowError UnsatisfiedLinkError
  UnsupportedClassVersionError VerifyError VirtualMachineError ThreadDeath`);

export const JAVA_UNIVERSAL = 'toString equals hashCode getClass clone finalize notify notifyAll wait class length';

export const JAVA_METHODS =
  wordSet(`size isEmpty get set add addAll put putAll remove clear contains containsKey iterator
  next hasNext stream map filter collect forEach append charAt substring indexOf trim split replace format valueOf of
  startsWith endsWith toLowerCase toUpperCase print println printf close read write run apply accept getMessage compareTo`);

export const KOTLIN_UNIVERSAL = `${JAVA_UNIVERSAL} let also apply run takeIf takeUnless to use copy javaClass name ordinal
  values entries valueOf`;

export const KOTLIN_NAMES = wordSet(`it field true false null break continue print println readln readLine require
  requireNotNull check checkNotNull error assert TODO with repeat lazy runCatching synchronized minOf maxOf listOf
  listOfNotNull mutableListOf arrayListOf setOf mutableSetOf hashSetOf linkedSetOf sortedSetOf mapOf mutableMapOf hashMapOf
  linkedMapOf sortedMapOf arrayOf arrayOfNulls intArrayOf longArrayOf byteArrayOf charArrayOf doubleArrayOf emptyList emptySet
  emptyMap emptyArray emptySequence sequence sequenceOf generateSequence buildList buildMap buildSet buildString compareBy
  compareByDescending compareValues enumValues enumValueOf kotlin kotlinx`);

export const CSHARP_UNIVERSAL =
  'ToString Equals GetHashCode GetType MemberwiseClone ReferenceEquals HasFlag HasValue Value';

export const CSHARP_NAMES = wordSet('nameof value field args _ var dynamic global nint nuint notnull unmanaged');

export const CSHARP_METHODS =
  wordSet(`Add AddRange Remove Clear Contains ContainsKey TryGetValue Select Where Any All First Last
  Count ToList ToArray Write WriteLine Append Dispose Invoke Parse TryParse Format Join Split Trim Replace Substring`);

export const RUBY_UNIVERSAL = `new allocate name class send public_send __send__ respond_to? is_a? kind_of? instance_of? nil?
  frozen? freeze dup clone tap then itself hash inspect to_s to_enum enum_for object_id method methods equal? eql? extend
  instance_variable_get instance_variable_set instance_variable_defined? instance_variables instance_eval instance_exec
  class_eval const_get const_set const_defined? define_method define_singleton_method singleton_class superclass ancestors`;

export const RUBY_NAMES =
  wordSet(`puts print p pp printf putc gets warn raise fail throw catch loop lambda proc format sprintf
  require require_relative load autoload block_given? binding caller caller_locations sleep rand srand system exec spawn fork
  exit exit! abort at_exit open select trap eval Integer Float String Array Hash Rational Complex include prepend using
  attr attr_reader attr_writer attr_accessor private public protected module_function private_constant private_class_method
  alias_method remove_method undef_method ruby2_keywords __method__ __dir__ __FILE__ __LINE__ it _1 _2 _3`);

export const RUBY_METHODS =
  wordSet(`each map select reject find reduce inject sum size length count first last push pop shift
  join split strip include? empty? any? all? key? keys values fetch merge delete call sort sort_by min max to_a to_h to_i to_f
  to_sym sub gsub match match? read write close downcase upcase round floor ceil abs`);

export const RUBY_LIBRARIES =
  wordSet(`base64 benchmark bigdecimal bundler cgi coverage csv date delegate digest drb english erb
  etc fcntl fiber fiddle fileutils find forwardable io ipaddr irb json logger matrix minitest monitor net objspace observer
  open-uri open3 openssl optparse ostruct pathname pp prime pstore psych pty rake rbconfig rdoc readline resolv rexml ripper
  rubygems securerandom set shellwords singleton socket stringio strscan tempfile test thread time timeout tmpdir tsort uri
  weakref yaml zlib`);

export const PHP_NAMES = wordSet(`$GLOBALS $_SERVER $_GET $_POST $_FILES $_COOKIE $_SESSION $_REQUEST $_ENV $argv $argc
  $http_response_header isset empty unset die exit eval count strlen strpos stripos strrpos substr strtolower strtoupper
  strtr strcmp strstr strrev strval intval floatval boolval trim ltrim rtrim ucfirst lcfirst ucwords sprintf printf vsprintf
  fprintf implode explode join min max abs round floor ceil sqrt pow intdiv fmod rand range sort rsort usort uasort uksort
  ksort krsort asort arsort reset end current next key compact extract in_array time date microtime strtotime sleep usleep
  define defined constant assert gettype getenv serialize unserialize md5 sha1 hash chr ord fopen fclose fread fwrite fgets
  feof unlink mkdir dirname basename realpath header htmlspecialchars urlencode number_format var_dump var_export print_r`);

/** PHP's many other functions come in families. */
export const PHP_FAMILIES =
  /^(array|str|mb|preg|json|is|ctype|file|get|set|call_user|func|function|method|class|property|iterator|stream|curl|date|hash|random|mt|ob|ini|error|filter|base64|spl|substr|password|session|http|parse|sys|openssl|pcntl|posix|socket|mysqli|pg|xml|libxml|simplexml|sodium|gmp|iconv|image|ftp|ldap|apcu|gc|debug)_/;

export const LUA_NAMES =
  wordSet(`_G _ENV _VERSION _ arg assert collectgarbage coroutine debug dofile error getfenv getmetatable
  io ipairs load loadfile loadstring math module next os package pairs pcall print rawequal rawget rawlen rawset require
  select setfenv setmetatable string table tonumber tostring type unpack utf8 warn xpcall bit bit32 jit vim love ngx describe
  it before_each after_each setup teardown pending`);

export const LUA_METHODS =
  wordSet(`byte char find format gmatch gsub len lower match rep reverse sub upper read write close lines
  insert remove concat sort floor ceil min max abs`);

export const HASKELL_NAMES =
  wordSet(`Bool True False Maybe Just Nothing Either Left Right Ordering LT EQ GT Char String Int
  Integer Float Double Word Rational IO FilePath IOError ShowS ReadS Eq Ord Enum Bounded Num Real Integral Fractional Floating
  RealFrac RealFloat Semigroup Monoid Functor Applicative Monad MonadFail Foldable Traversable Show Read abs acos acosh all and
  any appendFile asTypeOf asin asinh atan atan2 atanh break ceiling compare concat concatMap const cos cosh curry cycle
  decodeFloat div divMod drop dropWhile either elem encodeFloat enumFrom enumFromThen enumFromThenTo enumFromTo error
  errorWithoutStackTrace even exp exponent fail filter flip floatDigits floatRadix floatRange floor fmap foldMap foldl foldl'
  foldl1 foldr foldr1 fromEnum fromInteger fromIntegral fromRational fst gcd getChar getContents getLine head id init interact
  ioError isInfinite isNaN isNegativeZero iterate last lcm length lex liftA2 lines log logBase lookup map mapM mapM_ mappend max
  maxBound maximum maybe mconcat mempty min minBound minimum mod negate not notElem null odd or otherwise pi pred print product
  properFraction pure putChar putStr putStrLn quot quotRem read readFile readIO readList readLn readParen reads readsPrec
  realToFrac recip rem repeat replicate return reverse round scanl scanl1 scanr scanr1 seq sequence sequenceA sequence_ show
  showChar showList showParen showString shows showsPrec signum sin sinh snd span splitAt sqrt subtract succ sum tail take
  takeWhile tan tanh toEnum toInteger toRational traverse truncate uncurry undefined unlines until unwords unzip unzip3
  userError words writeFile zip zip3 zipWith zipWith3`);

const MATH = `acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 expm1 frexp ldexp log log10 log1p log2
  logb modf cbrt fabs hypot pow sqrt erf erfc lgamma tgamma ceil floor nearbyint rint lrint round lround llround trunc fmod
  remainder copysign nan nextafter fdim fmax fmin fma`;

/** The functions of ISO C and their usual POSIX neighbours, by header. */
export const C_HEADERS = new Map(
  Object.entries({
    assert: 'assert static_assert',
    ctype:
      'isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower toupper',
    math: `${MATH.replace(/\w+/g, '$& $&f $&l')} isnan isinf isfinite isnormal signbit fpclassify`,
    stdarg: 'va_arg va_copy va_end va_start',
    stddef: 'offsetof',
    stdio: `clearerr fclose feof ferror fflush fgetc fgetpos fgets fopen fprintf fputc fputs fread freopen fscanf fseek fsetpos
      ftell fwrite getc getchar perror printf putc putchar puts remove rename rewind scanf setbuf setvbuf snprintf sprintf sscanf
      tmpfile tmpnam ungetc vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf asprintf vasprintf dprintf fdopen fileno
      fmemopen fseeko ftello getdelim getline open_memstream pclose popen`,
    stdlib: `abort abs aligned_alloc alloca atexit atof atoi atol atoll bsearch calloc div exit _Exit free getenv labs ldiv llabs
      malloc mblen mbstowcs mbtowc qsort quick_exit rand realloc srand strtod strtof strtol strtold strtoll strtoul strtoull
      system wcstombs wctomb drand48 mkdtemp mkstemp posix_memalign putenv random reallocarray realpath setenv srandom unsetenv`,
    string: `memchr memcmp memcpy memmove memset strcat strchr strcmp strcoll strcpy strcspn strerror strlen strncat strncmp
      strncpy strpbrk strrchr strspn strstr strtok strxfrm bzero memmem stpcpy strcasecmp strcasestr strdup strerror_r strlcat
      strlcpy strncasecmp strndup strnlen strsep strtok_r`,
    time: `asctime clock ctime difftime gmtime localtime mktime strftime time timespec_get clock_gettime gmtime_r localtime_r
      nanosleep strptime timegm tzset`,
    stdbool: '',
    stdint: '',
    limits: '',
    float: '',
    errno: '',
  }).map(([header, names]) => [header, wordSet(names)]),
);

export const CPP_METHODS =
  wordSet(`size length empty begin end front back at data c_str push_back pop_back emplace emplace_back
  insert erase clear find count substr append reserve resize get reset swap push pop top str what lock unlock value`);
