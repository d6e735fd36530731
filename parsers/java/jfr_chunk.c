#include "parsers/java/jfr_chunk.h"

#include "model/limits.h"

enum { METADATA_EVENT = 0, CONSTANTS_EVENT = 1 };

typedef enum {
    STRING_NULL,
    STRING_EMPTY,
    STRING_CONSTANT,
    STRING_UTF8,
    STRING_UTF16,
    STRING_LATIN1,
} StringForm;

/* A file describes its own types, and so could make a few bytes take for ever to skip. */
enum { MAX_NESTING = 16, MAX_STEPS_PER_BYTE = 256 };

void jfr_count_steps(JfrChunk *chunk, uint64_t steps)
{
    chunk->steps_left -= (int64_t)MIN(steps, INT32_MAX);
    chunk->is_damaged |= chunk->steps_left < 0;
}

static Span take_bytes(JfrChunk *chunk, const char **at, uint64_t count)
{
    const Span bytes = span_head(span_from(chunk->bytes, *at), count);
    chunk->is_damaged |= bytes.length < count;
    *at = span_end(bytes);
    return bytes;
}

static uint8_t take_byte(JfrChunk *chunk, const char **at)
{
    const Span byte = take_bytes(chunk, at, 1);
    return byte.length > 0 ? (uint8_t)byte.data[0] : 0;
}

/* LEB128, except that a ninth byte has all eight bits. */
static uint64_t take_integer(JfrChunk *chunk, const char **at)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 56; shift += 7) {
        const uint64_t byte = take_byte(chunk, at);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)take_byte(chunk, at) << 56;
}

static void skip_integers(JfrChunk *chunk, const char **at, uint64_t count)
{
    jfr_count_steps(chunk, count);
    for (; count > 0 && !chunk->is_damaged; count--)
        take_integer(chunk, at);
}

static void skip_string(JfrChunk *chunk, const char **at)
{
    const uint8_t form = take_byte(chunk, at);
    const uint64_t number = form >= STRING_CONSTANT ? take_integer(chunk, at) : 0;
    if (form == STRING_UTF16)
        skip_integers(chunk, at, number);
    else if (form == STRING_UTF8 || form == STRING_LATIN1)
        take_bytes(chunk, at, number);
    chunk->is_damaged |= form > STRING_LATIN1;
}

/* async-profiler passes on the JVM's modified UTF-8, in which a character outside the basic plane
 * is a pair of surrogates, each of three bytes. Returns `text`. */
static char *join_surrogates(char *text)
{
    enum { PAIR_BYTES = 6 };
    char *joined = text;
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        if (at[0] == 0xED && (at[1] & 0xF0) == 0xA0 && at[2] && at[3] == 0xED &&
            (at[4] & 0xF0) == 0xB0 && at[5]) {
            const gunichar high = (at[1] & 0x0FU) << 6 | (at[2] & 0x3FU);
            const gunichar low = (at[4] & 0x0FU) << 6 | (at[5] & 0x3FU);
            joined += g_unichar_to_utf8(0x10000 + (high << 10 | low), joined);
            at += PAIR_BYTES;
        } else {
            *joined++ = (char)*at++;
        }
    }
    *joined = '\0';
    return text;
}

/* Empty for STRING_CONSTANT. */
static char *take_string(JfrChunk *chunk, const char **at)
{
    const char *content = *at;
    skip_string(chunk, at);
    const uint8_t form = take_byte(chunk, &content);
    if (form < STRING_UTF8 || chunk->is_damaged)
        return g_strdup("");
    const uint64_t stated_length = take_integer(chunk, &content);
    const size_t length = MIN(stated_length, LIMIT_NAME_BYTES + 1);
    jfr_count_steps(chunk, length / 8);
    if (form == STRING_UTF8)
        return join_surrogates(g_strndup(content, length));
    g_autofree gunichar2 *units = g_new0(gunichar2, length + 1);
    for (size_t i = 0; i < length; i++)
        units[i] = (gunichar2)(form == STRING_UTF16 ? take_integer(chunk, &content)
                                                    : take_byte(chunk, &content));
    char *text = g_utf16_to_utf8(units, -1, NULL, NULL, NULL);
    return text ? text : g_strdup("\uFFFD");
}

static void skip_scalar(JfrChunk *chunk, const char **at, JfrEncoding encoding)
{
    if (encoding == JFR_STRING)
        skip_string(chunk, at);
    else if (encoding == JFR_INTEGER)
        take_integer(chunk, at);
    else
        take_bytes(chunk, at, encoding == JFR_DOUBLE ? 8 : encoding == JFR_FLOAT ? 4 : 1);
}

/* Skips `count` values of the kind that `field` holds. */
static void skip_values(JfrChunk *chunk, const char **at, const JfrField *field, uint64_t count)
{
    struct {
        const JfrField *field;
        uint64_t count;
        guint next_field; /* of the record that is being skipped */
    } open[MAX_NESTING] = {{field, count, 0}};
    for (size_t depth = 1; depth > 0 && !chunk->is_damaged; jfr_count_steps(chunk, 1)) {
        const JfrField *outer = open[depth - 1].field;
        if (open[depth - 1].count == 0) {
            depth--;
        } else if (outer->is_constant || outer->type->encoding != JFR_RECORD) {
            skip_scalar(chunk, at, outer->is_constant ? JFR_INTEGER : outer->type->encoding);
            open[depth - 1].count--;
        } else if (open[depth - 1].next_field == outer->type->fields->len) {
            open[depth - 1].next_field = 0;
            open[depth - 1].count--;
        } else if (depth < MAX_NESTING) {
            const JfrField *inner =
                &g_array_index(outer->type->fields, JfrField, open[depth - 1].next_field++);
            open[depth].field = inner;
            open[depth].count = inner->is_array ? take_integer(chunk, at) : 1;
            open[depth++].next_field = 0;
        } else {
            chunk->is_damaged = true;
        }
    }
}

static void type_free(gpointer data)
{
    JfrType *type = data;
    g_array_unref(type->fields);
    g_hash_table_unref(type->constants);
    g_free(type);
}

/* A field may name a type before that is described. */
static JfrType *type_with_id(JfrChunk *chunk, const char *digits)
{
    const uint64_t id = g_ascii_strtoull(digits, NULL, 10);
    JfrType *type = g_hash_table_lookup(chunk->types, &id);
    if (!type) {
        type = g_new(JfrType, 1);
        *type = (JfrType){id, "", JFR_RECORD, g_array_new(false, false, sizeof(JfrField)),
                          g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
        g_hash_table_insert(chunk->types, &type->id, type);
    }
    return type;
}

static JfrEncoding encoding_of(const char *type_name)
{
    static const struct {
        const char *name;
        JfrEncoding encoding;
    } primitives[] = {
        {"boolean", JFR_BYTE},  {"byte", JFR_BYTE},     {"char", JFR_INTEGER},
        {"short", JFR_INTEGER}, {"int", JFR_INTEGER},   {"long", JFR_INTEGER},
        {"float", JFR_FLOAT},   {"double", JFR_DOUBLE}, {"java.lang.String", JFR_STRING},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(primitives); i++) {
        if (g_str_equal(type_name, primitives[i].name))
            return primitives[i].encoding;
    }
    return JFR_RECORD;
}

static const char *take_text(JfrChunk *chunk, const char **at)
{
    const uint64_t index = take_integer(chunk, at);
    chunk->is_damaged |= index >= chunk->texts->len;
    return chunk->is_damaged ? "" : chunk->texts->pdata[index];
}

/* The metadata is a tree like XML's, in which a `field` lies within its `class`. */
static void read_element(JfrChunk *chunk, const char **at, JfrType **last_class)
{
    const char *tag = take_text(chunk, at);
    const bool is_class = g_str_equal(tag, "class");
    const char *type_id = "";
    JfrField field = {.name = ""};
    for (uint64_t count = take_integer(chunk, at); count > 0 && !chunk->is_damaged; count--) {
        const char *key = take_text(chunk, at);
        const char *value = take_text(chunk, at);
        field.name = g_str_equal(key, "name") ? value : field.name;
        type_id = g_str_equal(key, is_class ? "id" : "class") ? value : type_id;
        field.is_constant |= g_str_equal(key, "constantPool") && g_str_equal(value, "true");
        field.is_array |= g_str_equal(key, "dimension") && g_str_equal(value, "1");
    }
    if (is_class) {
        *last_class = type_with_id(chunk, type_id);
        (*last_class)->name = field.name;
        (*last_class)->encoding = encoding_of(field.name);
    } else if (g_str_equal(tag, "field") && *last_class) {
        field.type = type_with_id(chunk, type_id);
        g_array_append_val((*last_class)->fields, field);
    }
}

static void read_metadata(JfrChunk *chunk, uint64_t offset)
{
    const char *at = span_after(chunk->bytes, offset).data;
    take_integer(chunk, &at); /* its size */
    chunk->is_damaged |= offset < JFR_HEADER_BYTES || take_integer(chunk, &at) != METADATA_EVENT;
    skip_integers(chunk, &at, 3); /* its time, duration and number */
    for (uint64_t count = take_integer(chunk, &at); count > 0 && !chunk->is_damaged; count--)
        g_ptr_array_add(chunk->texts, take_string(chunk, &at));
    JfrType *last_class = NULL;
    for (uint64_t unread = 1; unread > 0 && !chunk->is_damaged; unread--) {
        read_element(chunk, &at, &last_class);
        unread += (uint32_t)take_integer(chunk, &at); /* its children, which follow */
    }
}

static uint64_t big_endian(Span header, size_t offset, size_t size)
{
    uint64_t value = 0;
    for (size_t i = offset; i < offset + size; i++)
        value = value << 8 | (uint8_t)header.data[i];
    return value;
}

JfrChunk *jfr_chunk_take(Span *file)
{
    const uint64_t size = file->length >= JFR_HEADER_BYTES ? big_endian(*file, 8, 8) : 0;
    if (!span_starts_with_span(*file, SPAN("FLR\0")) || size < JFR_HEADER_BYTES ||
        size > file->length)
        return NULL;
    JfrChunk *chunk = g_new(JfrChunk, 1);
    *chunk = (JfrChunk){
        .bytes = span_head(*file, size),
        .start_nanoseconds = (int64_t)big_endian(*file, 32, 8),
        .duration_nanoseconds = (int64_t)big_endian(*file, 40, 8),
        .start_ticks = (int64_t)big_endian(*file, 48, 8),
        .ticks_per_second = (int64_t)big_endian(*file, 56, 8),
        .types = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, type_free),
        .texts = g_ptr_array_new_with_free_func(g_free),
        .steps_left = (int64_t)size * MAX_STEPS_PER_BYTE,
    };
    chunk->is_damaged = chunk->ticks_per_second <= 0;
    read_metadata(chunk, big_endian(*file, 24, 8));
    *file = span_after(*file, size);
    return chunk;
}

void jfr_chunk_free(JfrChunk *chunk)
{
    g_hash_table_unref(chunk->types);
    g_ptr_array_unref(chunk->texts);
    g_free(chunk);
}

/* Sets `*at` to the event's first field. */
static bool next_record(JfrChunk *chunk, size_t *offset, uint64_t *type_id, const char **at)
{
    if (*offset >= chunk->bytes.length)
        return false;
    *at = chunk->bytes.data + *offset;
    const uint64_t size = take_integer(chunk, at);
    *type_id = take_integer(chunk, at);
    chunk->is_damaged |= size < 2 || size > chunk->bytes.length - *offset;
    *offset += size;
    return !chunk->is_damaged;
}

bool jfr_next_event(JfrChunk *chunk, size_t *offset, JfrValue *event)
{
    for (uint64_t id = 0; next_record(chunk, offset, &id, &event->start);) {
        event->type = id > CONSTANTS_EVENT ? g_hash_table_lookup(chunk->types, &id) : NULL;
        if (event->type)
            return true;
    }
    return false;
}

static void index_pool(JfrChunk *chunk, const char **at)
{
    const uint64_t id = take_integer(chunk, at);
    const JfrField entry = {.type = g_hash_table_lookup(chunk->types, &id)};
    chunk->is_damaged |= !entry.type;
    for (uint64_t count = take_integer(chunk, at); entry.type && count > 0 && !chunk->is_damaged;
         count--) {
        const uint64_t key = take_integer(chunk, at);
        g_hash_table_insert(entry.type->constants, g_memdup2(&key, sizeof key), (gpointer)*at);
        skip_values(chunk, at, &entry, 1);
    }
}

void jfr_index_constants(JfrChunk *chunk)
{
    size_t offset = JFR_HEADER_BYTES;
    const char *at = NULL;
    for (uint64_t id = 0; next_record(chunk, &offset, &id, &at);) {
        if (id != CONSTANTS_EVENT)
            continue;
        skip_integers(chunk, &at, 3); /* its time, its duration, and the way to the one before */
        take_byte(chunk, &at);        /* why it was written */
        for (uint64_t pools = take_integer(chunk, &at); pools > 0 && !chunk->is_damaged; pools--)
            index_pool(chunk, &at);
    }
}

/* Sets `*at` to where the field starts. */
static const JfrField *find_field(JfrChunk *chunk, JfrValue record, const char *name,
                                  const char **at)
{
    *at = record.start;
    for (guint i = 0; record.type && i < record.type->fields->len && !chunk->is_damaged; i++) {
        const JfrField *field = &g_array_index(record.type->fields, JfrField, i);
        if (g_str_equal(field->name, name))
            return field;
        skip_values(chunk, at, field, field->is_array ? take_integer(chunk, at) : 1);
    }
    return NULL;
}

static JfrValue constant_at(JfrChunk *chunk, const JfrType *type, const char *at)
{
    const uint64_t key = take_integer(chunk, &at);
    const char *start = g_hash_table_lookup(type->constants, &key);
    return (JfrValue){start ? type : NULL, start};
}

static JfrValue value_at(JfrChunk *chunk, const JfrField *field, const char *at)
{
    return field->is_constant ? constant_at(chunk, field->type, at) : (JfrValue){field->type, at};
}

JfrValue jfr_field(JfrChunk *chunk, JfrValue record, const char *name)
{
    const char *at = NULL;
    const JfrField *field = find_field(chunk, record, name, &at);
    return field && !field->is_array ? value_at(chunk, field, at) : (JfrValue){0};
}

JfrArray jfr_array(JfrChunk *chunk, JfrValue record, const char *name)
{
    JfrArray array = {0};
    array.field = find_field(chunk, record, name, &array.next);
    array.count_left = array.field && array.field->is_array ? take_integer(chunk, &array.next) : 0;
    return array;
}

bool jfr_next_element(JfrChunk *chunk, JfrArray *array, JfrValue *element)
{
    if (array->count_left == 0)
        return false;
    array->count_left--;
    *element = value_at(chunk, array->field, array->next);
    skip_values(chunk, &array->next, array->field, 1);
    return !chunk->is_damaged;
}

int64_t jfr_integer(JfrChunk *chunk, JfrValue value)
{
    if (value.type && value.type->encoding == JFR_INTEGER)
        return (int64_t)take_integer(chunk, &value.start);
    return value.type && value.type->encoding == JFR_BYTE ? take_byte(chunk, &value.start) : 0;
}

char *jfr_text(JfrChunk *chunk, JfrValue value)
{
    if (value.type && value.type->fields->len == 1)
        value = jfr_field(chunk, value, g_array_index(value.type->fields, JfrField, 0).name);
    if (!value.type || value.type->encoding != JFR_STRING)
        return g_strdup("");
    const char *key = value.start;
    if (take_byte(chunk, &key) == STRING_CONSTANT)
        value = constant_at(chunk, value.type, key);
    return value.type ? take_string(chunk, &value.start) : g_strdup("");
}
