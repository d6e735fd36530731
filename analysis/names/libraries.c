#include "analysis/names/libraries.h"

#include "analysis/names/frame_names.h"

/* Each list is words between spaces. */

static const char PYTHON_MODULES[] =
    " _collections_abc _strptime _weakrefset abc argparse ast base64 bisect bz2 cProfile calendar "
    "codecs "
    "configparser contextlib copy copyreg csv dataclasses datetime decimal difflib dis enum "
    "fnmatch fractions "
    "functools genericpath gettext glob gzip hashlib heapq hmac inspect ipaddress linecache locale "
    "lzma os pathlib pickle pkgutil posixpath pprint queue random re runpy selectors shlex shutil "
    "site socket "
    "socketserver sre_compile sre_parse ssl statistics string subprocess tarfile tempfile textwrap "
    "threading "
    "timeit tokenize traceback typing uuid warnings weakref zipfile zipimport ";
static const char PYTHON_PACKAGES[] =
    " asyncio collections concurrent ctypes email encodings html http importlib json logging "
    "multiprocessing pathlib re sqlite3 unittest urllib wsgiref xml zipfile ";
static const char GO_PACKAGES[] = " archive bufio bytes cmp compress container context crypto "
                                  "database encoding errors flag fmt go hash html "
                                  "image internal io iter log maps math mime net os path reflect "
                                  "regexp runtime slices sort strconv strings "
                                  "sync syscall testing text time unicode unique vendor ";
static const char JVM_PACKAGES[] = " java javax jdk sun kotlin kotlinx scala clojure groovy ";
static const char STANDARD_NAMESPACES[] = " std __gnu_cxx core alloc hashbrown ";
static const char RUST_TYPES[] =
    " bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize ";

/* What stands before the first of `separators`; nothing if there is none. */
static Span first_word(Span text, const char *separators)
{
    for (size_t i = 0; i < text.length; i++) {
        if (strchr(separators, text.data[i]))
            return span_head(text, i);
    }
    return SPAN("");
}

static bool is_library_file(Span file)
{
    static const char *const marks[] = {
        "node_modules",      "site-packages", "dist-packages", "/lib/python", "/lib64/python",
        "<frozen ",          "/lib/ruby/",    "/gems/",        "/pkg/mod/",   "/rustc/",
        "/.cargo/registry/", "/usr/include/", "<string>",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (span_contains(file, marks[i]))
            return true;
    }
    if (span_starts_with(file, "node:") || span_starts_with(file, "ext:"))
        return true;
    /* py-spy gives a path from the top of its package. */
    const Span folder = first_word(file, "/\\");
    return span_ends_with(file, ".py") &&
           (folder.length > 0
                ? word_is_listed(PYTHON_PACKAGES, folder)
                : word_is_listed(PYTHON_MODULES, span_head(file, file.length - strlen(".py"))));
}

/* In Rust's `<&dyn a::B as c::D>::f` the first path tells whose it is. Only the standard library
 * can give methods to its own types, as in `<u32>::f` and `<[a::B]>::f`. */
static bool is_standard_impl(const char *name)
{
    if (name[1] == '[' && !strstr(name, "] as ") && strstr(name, "]>::"))
        return true;
    const char *separator = strstr(name, "::");
    const char *end = separator ? separator : name;
    while (end > name && end[-1] == '>')
        end--;
    const char *start = end;
    while (start > name && (g_ascii_isalnum(start[-1]) || start[-1] == '_'))
        start--;
    return word_is_listed(end == separator ? STANDARD_NAMESPACES : RUST_TYPES,
                          span_between(start, end));
}

static bool is_standard_template(const char *name)
{
    if (*name == '<')
        return is_standard_impl(name);
    name += g_str_has_prefix(name, "void ") ? strlen("void ") : 0;
    const size_t length = strcspn(name, ":");
    return name[length] == ':' && word_is_listed(STANDARD_NAMESPACES, (Span){name, length});
}

static bool is_jvm_library(Span name)
{
    name = span_after(name, span_starts_with(name, "L"));
    return word_is_listed(JVM_PACKAGES, first_word(name, "./")) ||
           span_starts_with(name, "com.sun.") || span_starts_with(name, "com/sun/");
}

typedef enum { RUNTIME_OTHER, RUNTIME_GO, RUNTIME_JVM } Runtime;

static Runtime runtime_of(const Symbols *symbols)
{
    for (const Symbol *symbol = symbols->items; symbol < symbols->items + symbols->count;
         symbol++) {
        const Span name = span_after(symbol_name(symbol), symbol->name[0] == 'L');
        if (span_starts_with(name, "java.") || span_starts_with(name, "java/"))
            return RUNTIME_JVM;
        if (span_starts_with(name, "runtime.") && kind_is_function(symbol->kind))
            return RUNTIME_GO;
    }
    return RUNTIME_OTHER;
}

/* Every function of Go or Java has a dot in its name. One with none, such as `aeshashbody` or
 * `JVM_GC`, is the runtime's, unless the input says whose it is and it is not Go's assembly. */
static FrameKind kind_in_runtime(const Frame *frame, Runtime runtime)
{
    const Span name = frame->name;
    const bool is_managed =
        span_contains(name_without_build_suffix(name), ".") || span_contains(name, ";::");
    if (!is_managed)
        return frame->kind == KIND_UNSTATED ||
                       (runtime == RUNTIME_GO && frame->kind == KIND_PROGRAM &&
                        span_ends_with(frame->file, ".s"))
                   ? KIND_LIBRARY
                   : frame->kind;
    if (runtime == RUNTIME_JVM)
        return is_jvm_library(name) ? KIND_LIBRARY : KIND_PROGRAM;
    const bool is_standard =
        word_is_listed(GO_PACKAGES, first_word(name, "./")) && !span_starts_with(name, "go.");
    return is_standard || span_starts_with(name, "golang.org/") ? KIND_LIBRARY : KIND_PROGRAM;
}

static FrameKind kind_of(const Symbol *symbol, Runtime runtime, GString *scratch)
{
    const Frame frame = frame_of_function(symbol, scratch);
    const Span file = frame.file.length > 0 ? frame.file : frame.line_file;
    if (is_library_file(frame.file) || (symbol->is_inlined && is_library_file(file)) ||
        (!symbol->module && frame.module.length > 0))
        return KIND_LIBRARY;
    if (runtime != RUNTIME_OTHER)
        return kind_in_runtime(&frame, runtime);
    if (symbol->kind == KIND_PROGRAM && is_standard_template(symbol->name))
        return KIND_LIBRARY;
    return frame.file.length > 0 ? KIND_PROGRAM : symbol->kind;
}

void libraries_mark(Profile *profile)
{
    if (profile_has_rows(profile))
        return;
    Symbols *symbols = profile->symbols;
    const Runtime runtime = runtime_of(symbols);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (Symbol *symbol = symbols->items; symbol < symbols->items + symbols->count; symbol++) {
        if (symbol->kind == KIND_UNSTATED || symbol->kind == KIND_PROGRAM ||
            symbol->kind == KIND_JIT)
            symbol->kind = kind_of(symbol, runtime, scratch);
    }
}

bool symbol_is_own_code(const Symbol *symbol)
{
    return kind_is_function(symbol->kind) && symbol->kind != KIND_KERNEL &&
           symbol->kind != KIND_LIBRARY && !is_standard_template(symbol->name) &&
           !strstr(symbol->name, "$$Lambda"); /* which the JVM generates to call the real one */
}

bool symbol_is_module_loader(const Symbol *symbol)
{
    return symbol->file && g_str_has_prefix(symbol->file, "<frozen importlib");
}

bool symbol_is_preemption(const Symbol *symbol)
{
    return g_str_has_prefix(symbol->name, "runtime.asyncPreempt");
}
