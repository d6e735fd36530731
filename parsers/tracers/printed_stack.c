#include "parsers/tracers/printed_stack.h"

#include "model/limits.h"

PrintedStack printed_stack_new(Reader *reader)
{
    return (PrintedStack){.reader = reader, .frames = g_array_new(false, false, sizeof(SymbolId))};
}

void printed_stack_clear(PrintedStack *stack)
{
    g_clear_pointer(&stack->frames, g_array_unref);
}

void printed_stack_reset(PrintedStack *stack)
{
    *stack = (PrintedStack){.reader = stack->reader, .frames = g_array_set_size(stack->frames, 0)};
}

void printed_stack_push(PrintedStack *stack, SymbolId frame)
{
    if ((stack->parts == 0 || stack->is_between_parts) && ++stack->parts == 2)
        stack->second_part = stack->frames->len;
    stack->is_between_parts = false;
    g_array_append_val(stack->frames, frame);
    if (stack->frames->len > LIMIT_STACK_FRAMES)
        reader_fail(stack->reader, LIMIT_STACK_MESSAGE);
}

/* The ways into Linux, and the kernels' own modules as DTrace and btrace name them. */
static bool is_kernel_landmark(const Symbol *frame)
{
    static const char *const prefixes[] = {
        "entry_SYS",      "do_syscall_64", "system_call_", "ret_from_fork",     "asm_exc_",
        "asm_sysvec_",    "el0_",          "el0t_",        "secondary_startup", "common_startup_",
        "cpu_startup_en", "0xffffff",      "unix`",        "genunix`",          "kernel`",
        "mach_kernel`",   "kernel.",       "vmlinux`",     "netbsd`",
    };
    const Span name = symbol_name(frame);
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (name.data[0] == prefixes[i][0] && span_starts_with(name, prefixes[i]))
            return true;
    }
    return span_is(name, "kernel") || span_is(name, "page_fault");
}

static SymbolId frame_at(const PrintedStack *stack, size_t index)
{
    return g_array_index(stack->frames, SymbolId, index);
}

/* One past the last landmark among the frames before `end`, or 0. */
static size_t kernel_end(const PrintedStack *stack, size_t end)
{
    const Profile *profile = stack->reader->profile;
    while (end > 0 && !is_kernel_landmark(profile_symbol(profile, frame_at(stack, end - 1))))
        end--;
    return end;
}

static void mark_kernel(const PrintedStack *stack, size_t count)
{
    Symbols *symbols = stack->reader->profile->symbols;
    for (size_t i = 0; i < count; i++)
        symbols_describe(symbols, frame_at(stack, i), KIND_KERNEL, SPAN(""));
}

void printed_stack_mark_kernel(const PrintedStack *stack)
{
    mark_kernel(stack, stack->frames->len);
}

void printed_stack_settle(PrintedStack *stack)
{
    GArray *frames = stack->frames;
    const guint split = (guint)stack->second_part;
    const size_t end = kernel_end(stack, frames->len);
    if (stack->parts == 2 && end > split && kernel_end(stack, split) == 0) {
        g_autofree SymbolId *user = g_memdup2(frames->data, split * sizeof(SymbolId));
        g_array_remove_range(frames, 0, split);
        printed_stack_mark_kernel(stack);
        g_array_append_vals(frames, user, split);
    } else {
        mark_kernel(stack, end);
    }
}

void printed_stack_add(PrintedStack *stack, double weight)
{
    const GArray *frames = stack->frames;
    reader_add_leaf_first(stack->reader, (const SymbolId *)frames->data, frames->len, weight);
    printed_stack_reset(stack);
}

/* A short one could be a word, as in `add (inlined)`. */
static bool is_address(Span word)
{
    return take_prefix(&word, "0x") ? span_is_hex(word) : word.length >= 6 && span_is_hex(word);
}

static Span take_module(Span *text)
{
    const char *open = span_ends_with(*text, ")") ? memrchr(text->data, '(', text->length) : NULL;
    if (!open || (open > text->data && open[-1] != ' '))
        return SPAN("");
    const Span module = span_between(open + 1, span_end(*text) - 1);
    *text = span_trim_end(span_between(text->data, open));
    return name_without_offset(module);
}

/* bpftrace's offsets are decimal, and with debug information `@file.c:12` follows them. */
static Span without_decimal_offset(Span name)
{
    for (Span rest = name, piece; take_field(&rest, '+', &piece) && rest.data;) {
        const size_t digits = span_leading_digits(rest).length;
        if (digits > 0 && (digits == rest.length || rest.data[digits] == '@'))
            return span_between(name.data, span_end(piece));
    }
    return name_without_offset(name);
}

SymbolId printed_frame(Reader *reader, Span text)
{
    Span rest = text;
    Span first = {0};
    Span module = SPAN("");
    FrameKind kind = KIND_UNSTATED;
    if (take_word(&rest, &first) && rest.length > 0 && is_address(first)) {
        text = span_trim_start(rest);
        module = take_module(&text);
        text = text.length > 0 ? text : SPAN(NAME_UNKNOWN);
        take_prefix(&first, "0x");
        kind = first.length == 16 && span_starts_with(first, "ffff") ? KIND_KERNEL : kind;
    }
    const bool is_inlined = take_prefix(&text, "[inlined] ");
    if (span_starts_with(text, "[Missed ") || span_is(text, "<unwind failure>"))
        kind = KIND_NO_SYMBOL;
    return reader_source_frame(reader, &(Frame){.name = without_decimal_offset(text),
                                                .module = module,
                                                .kind = kind,
                                                .is_inlined = is_inlined});
}

bool is_remark(Span text)
{
    if (span_starts_with(text, "^C") || span_starts_with(text, "[...") ||
        span_starts_with(text, "# ") || span_ends_with(text, "..."))
        return true;
    return text.length > 0 && strchr(".:,!?", span_end(text)[-1]) && span_contains(text, " ") &&
           !span_contains(text, "::");
}

size_t take_indent(Span *line)
{
    size_t width = 0;
    for (; line->length > 0 && is_blank(line->data[0]); *line = span_after(*line, 1))
        width = line->data[0] == '\t' ? width / 8 * 8 + 8 : width + 1;
    return width;
}
