#include "parsers/tracers/printed_stack.h"

#include "model/limits.h"
#include "parsers/common/non_profile.h"

/* What is worked out once for each frame as it is printed. */
typedef struct {
    bool is_known_kernel_frame;
    SymbolId symbols[2]; /* in the profile, outside the kernel and in it; NO_SYMBOL until needed */
} FrameInfo;

PrintedStack printed_stack_new(Reader *reader)
{
    return (PrintedStack){.reader = reader,
                          .printed = symbols_new(),
                          .frame_infos = g_array_new(false, false, sizeof(FrameInfo)),
                          .frames = g_array_new(false, false, sizeof(SymbolId))};
}

void printed_stack_clear(PrintedStack *stack)
{
    g_clear_pointer(&stack->printed, symbols_free);
    g_clear_pointer(&stack->frame_infos, g_array_unref);
    g_clear_pointer(&stack->frames, g_array_unref);
}

void printed_stack_hold_line(PrintedStack *stack)
{
    stack->held.unclaimed = stack->reader->lines.unclaimed;
    line_count_end_line(&stack->held, stack->reader->line);
    reader_ignore_line(stack->reader);
}

/* The ways into Linux, and the kernels' own modules as DTrace and btrace name them. */
static bool is_known_kernel_frame(const Symbol *frame)
{
    static const char *const prefixes[] = {
        "entry_SYS",      "do_syscall_64", "system_call_", "ret_from_fork",     "asm_exc_",
        "asm_sysvec_",    "el0_",          "el0t_",        "secondary_startup", "common_startup_",
        "cpu_startup_en", "0xffffff",      "unix`",        "genunix`",          "kernel`",
        "mach_kernel`",   "kernel.",       "vmlinux`",     "netbsd`",           NULL,
    };
    const Span name = symbol_name(frame);
    if (frame->kind == KIND_COMMAND)
        return false;
    return frame->kind == KIND_KERNEL || span_starts_with_any(name, prefixes) ||
           span_is(name, "kernel") || span_is(name, "page_fault");
}

static void append(PrintedStack *stack, const Frame *frame)
{
    const SymbolId id = symbols_intern_frame(stack->printed, frame);
    g_array_append_val(stack->frames, id);
    if (id == stack->frame_infos->len) {
        const FrameInfo meaning = {is_known_kernel_frame(&stack->printed->items[id]),
                                   {NO_SYMBOL, NO_SYMBOL}};
        g_array_append_val(stack->frame_infos, meaning);
    }
    if (stack->frames->len > LIMIT_STACK_FRAMES)
        reader_fail(stack->reader, LIMIT_STACK_MESSAGE);
    reader_fail_at_limit(stack->reader, stack->printed->exceeded);
}

void printed_stack_push(PrintedStack *stack, Frame frame, size_t indent)
{
    const bool starts_part = stack->parts == 0 || stack->is_between_parts;
    if (starts_part && ++stack->parts == 2)
        stack->second_part = stack->frames->len;
    /* The rest of a wrapped line starts further left than the frame before it. bpftrace's bare
     * addresses do too. */
    if (indent < stack->indent && (!starts_part || (indent == 0 && frame.kind != KIND_NO_SYMBOL)))
        stack->wrapped_line = stack->reader->line;
    stack->indent = indent;
    stack->is_between_parts = false;
    append(stack, &frame);
    if (stack->is_data)
        reader_ignore_line(stack->reader);
    else
        printed_stack_hold_line(stack);
}

void printed_stack_check_value(PrintedStack *stack, size_t column)
{
    if (stack->frames->len > 0 && column < stack->indent)
        stack->wrapped_line = stack->reader->line;
}

void printed_stack_push_command(PrintedStack *stack, Span name)
{
    append(stack, &(Frame){.name = name, .kind = KIND_COMMAND});
}

static const Symbol *frame_at(const PrintedStack *stack, size_t index)
{
    return &stack->printed->items[g_array_index(stack->frames, SymbolId, index)];
}

static FrameInfo *meaning_at(const PrintedStack *stack, size_t index)
{
    return &g_array_index(stack->frame_infos, FrameInfo,
                          g_array_index(stack->frames, SymbolId, index));
}

void printed_stack_end_in_command(PrintedStack *stack)
{
    const Span name = symbol_name(frame_at(stack, stack->frames->len - 1));
    g_array_set_size(stack->frames, stack->frames->len - 1);
    printed_stack_push_command(stack, name);
}

/* One past the last known kernel frame before `end`, or 0. */
static size_t end_of_known_kernel_frames(const PrintedStack *stack, size_t end)
{
    while (end > 0 && !meaning_at(stack, end - 1)->is_known_kernel_frame)
        end--;
    return end;
}

void printed_stack_find_kernel(PrintedStack *stack)
{
    GArray *frames = stack->frames;
    const guint split = (guint)stack->second_part;
    const size_t end = end_of_known_kernel_frames(stack, frames->len);
    if (stack->parts == 2 && end > split && end_of_known_kernel_frames(stack, split) == 0) {
        g_autofree SymbolId *user = g_memdup2(frames->data, split * sizeof(SymbolId));
        g_array_remove_range(frames, 0, split);
        printed_stack_mark_kernel(stack);
        g_array_append_vals(frames, user, split);
    } else {
        stack->kernel_end = MAX(stack->kernel_end, end);
    }
}

static SymbolId symbol_at(const PrintedStack *stack, size_t index)
{
    const bool is_in_kernel = index < stack->kernel_end;
    SymbolId *symbol = &meaning_at(stack, index)->symbols[is_in_kernel];
    if (*symbol == NO_SYMBOL) {
        Frame frame = symbol_frame(frame_at(stack, index));
        if (is_in_kernel && frame.kind == KIND_UNSTATED)
            frame.kind = KIND_KERNEL;
        *symbol = reader_source_frame(stack->reader, &frame);
    }
    return *symbol;
}

NodeId printed_stack_add(PrintedStack *stack, double weight)
{
    Reader *reader = stack->reader;
    SymbolId *frames = (SymbolId *)stack->frames->data;
    for (size_t i = 0; i < stack->frames->len; i++)
        frames[i] = symbol_at(stack, i);
    if (stack->wrapped_line) {
        input_note(reader->input, NOTE_DAMAGE, stack->wrapped_line,
                   "Long lines seem to be wrapped, so pieces of names are read as frames; save "
                   "the output without wrapping.");
    }
    const NodeId node = reader_add_leaf_first(reader, frames, stack->frames->len, weight);
    reader_use_line(reader);
    printed_stack_discard(stack);
    return node;
}

void printed_stack_discard(PrintedStack *stack)
{
    *stack = (PrintedStack){.reader = stack->reader,
                            .printed = stack->printed,
                            .frame_infos = stack->frame_infos,
                            .indent = stack->indent,
                            .frames = g_array_set_size(stack->frames, 0)};
}

void printed_stack_abandon(PrintedStack *stack, bool was_data)
{
    if (was_data) {
        input_note(stack->reader->input, NOTE_DAMAGE, stack->reader->line,
                   "A stack with no value is left out; the input may be cut.");
    } else {
        line_count_append(&stack->reader->lines, &stack->held, 0);
        stack->indent = stack->frames->len > 0 ? 0 : stack->indent;
    }
    printed_stack_discard(stack);
}

bool is_tracer_remark(Span text)
{
    if (span_starts_with(text, "[...") || span_starts_with(text, "# ") ||
        span_ends_with(text, "..."))
        return true;
    return text.length > 0 && strchr(".:,!?", span_end(text)[-1]) && span_contains(text, " ") &&
           !span_contains(text, "::");
}

bool is_dtrace_remark(Span text)
{
    Span first = {0};
    return span_starts_with(text, "dtrace: ") || span_ends_with(text, "FUNCTION:NAME") ||
           (take_word(&text, &first) && span_is_digits(first) && span_contains(text, ":"));
}

GString *join_words(GString *joined, Span text)
{
    g_string_truncate(joined, 0);
    for (Span word; take_word(&text, &word);)
        g_string_append_printf(joined, "%s%.*s", joined->len ? " " : "", SPAN_ARGS(word));
    return joined;
}

bool is_time_of_day(Span text)
{
    return text.length == strlen("10:20:30") && looks_like_log_entry(text);
}
