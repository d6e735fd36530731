#include "symbolize/text_symbols.h"

static Span text_of(GBytes *bytes)
{
    const char *data = g_bytes_get_data(bytes, NULL);
    return data ? (Span){data, g_bytes_get_size(bytes)} : SPAN("");
}

/* What stands before the first `separator`, or all; both leave `text`. */
static Span take_until(Span *text, char separator)
{
    const char *found = memchr(text->data, separator, text->length);
    const Span part = found ? span_between(text->data, found) : *text;
    *text = span_after(*text, part.length + 1);
    return part;
}

/* A hexadecimal number and the space after it. */
static bool take_address(Span *line, uint64_t *address)
{
    size_t at = span_starts_with(*line, "0x") ? 2 : 0;
    const size_t first = at;
    for (*address = 0; at < line->length && g_ascii_isxdigit(line->data[at]); at++) {
        const unsigned digit = (unsigned char)line->data[at];
        *address = *address << 4 | ((digit & 15) + (digit > '9' ? 9 : 0));
    }
    const bool is_number = at > first && at < line->length && line->data[at] == ' ';
    *line = span_after(*line, at + 1);
    return is_number;
}

/* kallsyms has lines of `ADDRESS TYPE NAME`, and after a tab any `[MODULE]`. */

static bool find_symbol(Span text, const char *name, uint64_t *address)
{
    g_autofree char *ending = g_strconcat(" ", name, "\n", NULL);
    const char *found = span_find(text, ending);
    if (!found)
        return false;
    const char *newline = memrchr(text.data, '\n', (size_t)(found - text.data));
    Span line = span_between(newline ? newline + 1 : text.data, found);
    return take_address(&line, address);
}

static void add_kallsyms(Span text, bool wants_modules, FunctionTable *table)
{
    /* No sizes are given, and a module's last function must not reach into what follows. */
    enum { MAX_FUNCTION_BYTES = 1 << 16 };
    for (uint32_t number = 0; text.length > 0; number++) {
        Span line = take_until(&text, '\n');
        uint64_t start = 0;
        if (!take_address(&line, &start) || line.length < 3 || !strchr("TtWw", line.data[0]))
            continue;
        Span module = span_after(line, 2);
        const Span name = take_until(&module, '\t');
        /* Of the names at one address, perf shows the last. */
        const Range range = {start, start + MAX_FUNCTION_BYTES, .rank = number, .is_open = true};
        if (!span_starts_with(name, "$") && (wants_modules || module.length == 0))
            function_table_add(table, range, (FunctionName){name, module});
    }
}

/* The kernel's own list cannot be mapped. */
static GBytes *load_kallsyms(const char *path)
{
    char *text = NULL;
    gsize length = 0;
    if (!g_str_equal(path, RUNNING_KALLSYMS))
        return map_regular_file(path);
    return g_file_get_contents(path, &text, &length, NULL) ? g_bytes_new_take(text, length) : NULL;
}

bool kallsyms_read(const char *path, const BinaryIdentity *kernel, FunctionTable *table,
                   KernelBounds *bounds)
{
    g_autoptr(GBytes) bytes = load_kallsyms(path);
    const Span text = bytes ? text_of(bytes) : SPAN("");
    if (!find_symbol(text, kernel->anchor, &bounds->anchor))
        return false;
    find_symbol(text, "_etext", &bounds->text_end);
    find_symbol(text, "_edata", &bounds->data_end);
    if (bounds->anchor != 0) {
        add_kallsyms(text, kernel->kind == BINARY_KERNEL_MODULES, table);
        g_ptr_array_add(table->texts, g_steal_pointer(&bytes));
    }
    return true;
}

/* A map file has lines of `ADDRESS SIZE NAME`. */
static void add_jit_map(Span text, FunctionTable *table)
{
    for (uint32_t number = 0; text.length > 0; number++) {
        Span line = take_until(&text, '\n');
        uint64_t start = 0;
        uint64_t size = 0;
        if (take_address(&line, &start) && take_address(&line, &size) && line.length > 0) {
            function_table_add(table, (Range){start, start + size, .rank = number},
                               (FunctionName){.name = line});
        }
    }
}

SearchResult jit_map_read(const SymbolSearch *search, const BinaryIdentity *binary,
                          FunctionTable *table)
{
    g_autoptr(GPtrArray) paths = search_folder_paths(search, binary->path);
    g_ptr_array_add(paths, g_strdup(binary->path));
    for (guint i = 0; i < paths->len && !search->is_disabled; i++) {
        GBytes *bytes = map_regular_file(paths->pdata[i]);
        if (bytes) {
            add_jit_map(text_of(bytes), table);
            g_ptr_array_add(table->texts, bytes);
            return SEARCH_FOUND;
        }
    }
    return SEARCH_MISSING;
}
