#include "parsers/pprof/pprof_wire.h"

#include "model/limits.h"

#include <stdlib.h>

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };
enum { FIELD_SAMPLES = 2, FIELD_STRINGS = 6, LAST_FIELD = 31 };

typedef struct {
    uint64_t number;
    Span bytes; /* as many as the head has */
} Field;

static bool take_varint(Span *bytes, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < MIN(bytes->length, 10); i++) {
        *value |= (uint64_t)(bytes->data[i] & 0x7F) << 7 * i;
        if (!(bytes->data[i] & 0x80)) {
            *bytes = span_after(*bytes, i + 1);
            return true;
        }
    }
    return false;
}

static bool take_wire_field(Span *bytes, Field *field)
{
    uint64_t tag = 0;
    uint64_t value = 0;
    if (!take_varint(bytes, &tag) || !take_varint(bytes, &value))
        return false;
    const bool has_bytes = tag % 8 == WIRE_BYTES;
    *field = (Field){tag / 8, span_head(*bytes, has_bytes ? value : 0)};
    *bytes = span_after(*bytes, field->bytes.length);
    return field->number > 0 && field->number <= LAST_FIELD &&
           (has_bytes || (tag % 8 == WIRE_NUMBER && field->number > FIELD_STRINGS));
}

/* Records open with their field 1 or 2, whose tags are control characters that text lacks. */
static bool is_record(Field field)
{
    return field.number < FIELD_STRINGS &&
           (span_starts_with(field.bytes, "\x08") || span_starts_with(field.bytes, "\x10") ||
            (field.number == FIELD_SAMPLES &&
             (span_starts_with(field.bytes, "\n") || span_starts_with(field.bytes, "\x12"))));
}

Sniff pprof_sniff(Span head)
{
    enum { FIELDS_TRIED = 32, ENOUGH = 3 };
    size_t telling = 0;
    bool in_strings = false;
    Field field;
    for (int i = 0; i < FIELDS_TRIED && take_wire_field(&head, &field); i++) {
        /* The table starts with the empty string. */
        in_strings |= field.number == FIELD_STRINGS && field.bytes.length == 0;
        telling += is_record(field) || (in_strings && field.number == FIELD_STRINGS);
    }
    return telling >= ENOUGH ? SNIFF_STRONG : SNIFF_NO;
}

/* Two bytes of input can ask for a hundred of memory, so decoding draws on an allowance. */
typedef struct {
    size_t left;
    bool is_spent;
} Allowance;

static void *allocate(void *data, size_t size)
{
    enum { OVERHEAD = 32 };
    Allowance *allowance = data;
    void *memory = size + OVERHEAD <= allowance->left ? malloc(size) : NULL;
    if (memory)
        allowance->left -= size + OVERHEAD;
    allowance->is_spent |= !memory;
    return memory;
}

static void release(G_GNUC_UNUSED void *data, void *memory)
{
    free(memory);
}

Pprof__Profile *pprof_decode(Reader *reader)
{
    Span bytes = {0};
    if (!reader_whole(reader, &bytes))
        return NULL;
    Allowance allowance = {LIMIT_WHOLE_FILE_BYTES, false};
    ProtobufCAllocator allocator = {allocate, release, &allowance};
    Pprof__Profile *message =
        pprof__profile__unpack(&allocator, bytes.length, (const uint8_t *)bytes.data);
    g_clear_pointer(&reader->whole, g_free); /* The message has copies, and the tree needs room. */
    if (!message && allowance.is_spent)
        reader_fail(reader,
                    "its records pass the memory limit of 1 GiB; record for a shorter time");
    else if (!message)
        reader_fail(reader, PPROF_DAMAGED("is cut off or damaged"));
    return message;
}

void pprof_free(Pprof__Profile *message)
{
    pprof__profile__free_unpacked(message, &(ProtobufCAllocator){.free = release});
}

Span pprof_text(Reader *reader, const Pprof__Profile *message, uint64_t index)
{
    if (index >= message->n_strings) {
        reader_fail(reader, PPROF_DAMAGED("refers to a string that it lacks"));
        return SPAN("");
    }
    const ProtobufCBinaryData text = message->strings[index];
    return text.len > 0 ? (Span){(const char *)text.data, text.len} : SPAN("");
}
