// Writes and reads values in Mortise's encoding. None of this calls the editor.

#ifndef MORTISE_VALUES_H
#define MORTISE_VALUES_H

#include "mortise.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// The first byte of a value.
typedef enum {
    MORTISE_NONE, MORTISE_SOME, MORTISE_BOOL, MORTISE_INT, MORTISE_F32, MORTISE_F64, MORTISE_TEXT, MORTISE_BYTES,
    MORTISE_LIST, MORTISE_TUPLE, MORTISE_MAP, MORTISE_STRUCT, MORTISE_VARIANT, MORTISE_ENTITY, MORTISE_ASSET,
} MortiseTag;

// An encoded value that somebody else owns. One with no bytes counts as none.
typedef MortiseU8Slice MortiseValue;

// Bytes that grow. Start with `{0}`, and end with `mortise_free`.
typedef struct {
    uint8_t *data;
    size_t length, capacity;
} MortiseBuffer;

static inline MortiseStr mortise_str(const char *text) { return (MortiseStr){text, strlen(text)}; }

static inline bool mortise_equals(MortiseStr text, const char *other) {
    return text.length == strlen(other) && (text.length == 0 || memcmp(text.data, other, text.length) == 0);
}

static inline void mortise_free(MortiseBuffer *buffer) {
    free(buffer->data);
    *buffer = (MortiseBuffer){0};
}

// What a buffer holds. It is valid until the buffer changes.
static inline MortiseValue mortise_value(const MortiseBuffer *buffer) {
    return (MortiseValue){buffer->data ? buffer->data : (const uint8_t *)"", buffer->length};
}

static inline void mortise_append(MortiseBuffer *buffer, const void *bytes, size_t length) {
    if (length > buffer->capacity - buffer->length) {
        buffer->capacity = 2 * (buffer->length + length);
        if (!(buffer->data = realloc(buffer->data, buffer->capacity))) abort();
    }
    if (length > 0) memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
}

static inline void mortise_receive(void *buffer, MortiseU8Slice piece) { mortise_append(buffer, piece.data, piece.length); }

// A sink that appends all it gets to a buffer.
static inline MortiseU8Sink mortise_into(MortiseBuffer *buffer) { return (MortiseU8Sink){buffer, mortise_receive}; }

// ---- Writing. Mortise runs only on little-endian processors, so numbers are copied as they are. ----

static inline void mortise_put_tagged(MortiseBuffer *out, MortiseTag tag, const void *bytes, size_t length) {
    mortise_append(out, &(uint8_t){(uint8_t)tag}, 1);
    mortise_append(out, bytes, length);
}

// Writes the name of a field or of a variant.
static inline void mortise_put_name(MortiseBuffer *out, MortiseStr name) {
    mortise_append(out, &(uint32_t){(uint32_t)name.length}, 4);
    mortise_append(out, name.data, name.length);
}

// Begins a list, tuple, map or struct. Its items follow, each after its key or name if it has one.
static inline void mortise_put_count(MortiseBuffer *out, MortiseTag tag, uint32_t count) {
    mortise_put_tagged(out, tag, &count, 4);
}

static inline void mortise_put_int(MortiseBuffer *out, long long number) {
    mortise_put_tagged(out, MORTISE_INT, (int64_t[]){number, number < 0 ? -1 : 0}, 16);
}

static inline const char *mortise_past_gaps(const char *format) { return format + strspn(format, " ,:\n"); }

static inline const char *mortise_put_word(MortiseBuffer *out, const char *format) {
    size_t length = strcspn(format, " ,:({>}");
    mortise_put_name(out, (MortiseStr){format, length});
    return mortise_past_gaps(format + length);
}

// Writes the first value of a format, and returns the rest of the format. A mistake in a format aborts.
static inline const char *mortise_put_next(MortiseBuffer *out, const char *format, va_list *arguments) {
    format = mortise_past_gaps(format);
    char letter = *format++;
    switch (letter) {
    case '-': mortise_put_tagged(out, MORTISE_NONE, NULL, 0); break;
    case '?': mortise_put_tagged(out, MORTISE_SOME, NULL, 0); return mortise_put_next(out, format, arguments);
    case 'b': mortise_put_tagged(out, MORTISE_BOOL, &(uint8_t){va_arg(*arguments, int) != 0}, 1); break;
    case 'i': mortise_put_int(out, va_arg(*arguments, int)); break;
    case 'l': mortise_put_int(out, va_arg(*arguments, long long)); break;
    case 'f': mortise_put_tagged(out, MORTISE_F32, &(float){(float)va_arg(*arguments, double)}, 4); break;
    case 'd': mortise_put_tagged(out, MORTISE_F64, &(double){va_arg(*arguments, double)}, 8); break;
    case 'e': mortise_put_tagged(out, MORTISE_ENTITY, va_arg(*arguments, const MortiseEntityId *), 16); break;
    case 's':
    case 'a':
        mortise_put_tagged(out, letter == 's' ? MORTISE_TEXT : MORTISE_ASSET, NULL, 0);
        if (letter == 'a') mortise_put_name(out, mortise_str(""));
        mortise_put_name(out, mortise_str(va_arg(*arguments, const char *)));
        break;
    case 'v': {
        MortiseValue value = va_arg(*arguments, MortiseValue);
        mortise_append(out, value.length ? value.data : (const uint8_t *)"", value.length ? value.length : 1);
        break;
    }
    case '<':
        mortise_put_tagged(out, MORTISE_VARIANT, NULL, 0);
        format = mortise_put_word(out, format);
        if (*format == '>') mortise_put_tagged(out, MORTISE_NONE, NULL, 0);
        else format = mortise_put_next(out, format, arguments);
        if (*format++ != '>') abort();
        break;
    case '[':
    case '(':
    case '{': {
        char end = letter == '[' ? ']' : letter == '(' ? ')' : '}';
        mortise_put_count(out, letter == '[' ? MORTISE_LIST : letter == '(' ? MORTISE_TUPLE : MORTISE_STRUCT, 0);
        size_t place = out->length - 4;
        uint32_t count = 0;
        for (format = mortise_past_gaps(format); *format != end; count++) {
            format = mortise_put_next(out, letter == '{' ? mortise_put_word(out, format) : format, arguments);
        }
        memcpy(out->data + place, &count, 4);
        format++;
        break;
    }
    default: abort();
    }
    return mortise_past_gaps(format);
}

// Appends one value, which a format describes. Each letter takes one argument:
//
//   b bool    i int    l long long    f double, stored in 32 bits    d double    s const char *
//   e const MortiseEntityId *    a const char *, an asset's path    v MortiseValue
//
// `-` is none, and `?` before a value makes it a filled option. `[...]` is a list, `(...)` a tuple, `{name: ...}` a
// struct, and `<Name>` or `<Name (...)>` a variant. For example:
//
//   mortise_put(&out, "{position: (f, f, f), kind: <Spot>}", 1.0, 2.0, 0.0);
static inline void mortise_put(MortiseBuffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    mortise_put_next(out, format, &arguments);
    va_end(arguments);
}

// ---- Reading. What is missing or of another kind reads as zero, empty or none. ----

static inline MortiseTag mortise_tag(MortiseValue value) { return value.length ? (MortiseTag)value.data[0] : MORTISE_NONE; }

static inline MortiseValue mortise_after(MortiseValue value, size_t length) {
    return length <= value.length ? (MortiseValue){value.data + length, value.length - length} : (MortiseValue){value.data, 0};
}

static inline uint32_t mortise_read_count(MortiseValue bytes) {
    uint32_t count = 0;
    if (bytes.length >= 4) memcpy(&count, bytes.data, 4);
    return count;
}

// Reads a count and that many bytes, and moves `rest` past them.
static inline MortiseStr mortise_read_name(MortiseValue *rest) {
    size_t length = mortise_read_count(*rest);
    MortiseValue text = mortise_after(*rest, 4);
    *rest = mortise_after(text, length);
    return (MortiseStr){(const char *)text.data, length <= text.length ? length : 0};
}

// Reads one whole value, and moves `rest` past it.
static inline MortiseValue mortise_read(MortiseValue *rest) {
    static const uint8_t sizes[] = {[MORTISE_BOOL] = 1, [MORTISE_INT] = 16, [MORTISE_F32] = 4, [MORTISE_F64] = 8,
                                    [MORTISE_ENTITY] = 16, [MORTISE_ASSET] = 0};
    MortiseValue start = *rest;
    MortiseTag tag = mortise_tag(start);
    *rest = mortise_after(start, 1 + (tag <= MORTISE_ASSET ? sizes[tag] : start.length));
    if (tag == MORTISE_TEXT || tag == MORTISE_BYTES || tag == MORTISE_VARIANT || tag == MORTISE_ASSET) mortise_read_name(rest);
    if (tag == MORTISE_ASSET) mortise_read_name(rest);
    if (tag == MORTISE_SOME || tag == MORTISE_VARIANT) mortise_read(rest);
    if (tag >= MORTISE_LIST && tag <= MORTISE_STRUCT) {
        uint32_t count = mortise_read_count(*rest);
        for (*rest = mortise_after(*rest, 4); count > 0 && rest->length > 0; count--) {
            if (tag == MORTISE_STRUCT) mortise_read_name(rest);
            if (tag == MORTISE_MAP) mortise_read(rest);
            mortise_read(rest);
        }
    }
    return (MortiseValue){start.data, start.length - rest->length};
}

// What an option holds. Any other value is returned as it is.
static inline MortiseValue mortise_inner(MortiseValue value) {
    return mortise_tag(value) == MORTISE_SOME ? mortise_after(value, 1) : value;
}

// How many items a list, tuple, map or struct has.
static inline uint32_t mortise_count(MortiseValue value) {
    MortiseTag tag = mortise_tag(value = mortise_inner(value));
    return tag >= MORTISE_LIST && tag <= MORTISE_STRUCT ? mortise_read_count(mortise_after(value, 1)) : 0;
}

// The items of a list, tuple or map, for `mortise_read` to go through. In a map, each key comes before its value.
static inline MortiseValue mortise_items(MortiseValue value) {
    bool has_items = mortise_count(value) > 0 && mortise_tag(mortise_inner(value)) != MORTISE_STRUCT;
    return mortise_after(mortise_inner(value), has_items ? 5 : SIZE_MAX);
}

// An item of a list or tuple, counted from zero.
static inline MortiseValue mortise_item(MortiseValue value, uint32_t index) {
    MortiseValue rest = mortise_items(value);
    for (; index > 0 && rest.length > 0; index--) mortise_read(&rest);
    return mortise_read(&rest);
}

static inline MortiseValue mortise_field(MortiseValue value, const char *name) {
    value = mortise_inner(value);
    MortiseValue rest = mortise_after(value, mortise_tag(value) == MORTISE_STRUCT ? 5 : SIZE_MAX);
    while (rest.length > 0) {
        bool is_wanted = mortise_equals(mortise_read_name(&rest), name);
        MortiseValue field = mortise_read(&rest);
        if (is_wanted) return field;
    }
    return rest;
}

// Copies the bytes of a value that has this tag, and returns whether it has.
static inline bool mortise_read_tagged(MortiseValue value, MortiseTag tag, void *out, size_t length) {
    value = mortise_inner(value);
    return mortise_tag(value) == tag && value.length > length && memcpy(out, value.data + 1, length);
}

static inline bool mortise_as_bool(MortiseValue value) {
    uint8_t flag = 0;
    return mortise_read_tagged(value, MORTISE_BOOL, &flag, 1) && flag;
}

static inline long long mortise_as_int(MortiseValue value) {
    int64_t number = 0;
    mortise_read_tagged(value, MORTISE_INT, &number, 8);
    return number;
}

// Any kind of number.
static inline double mortise_as_double(MortiseValue value) {
    float narrow;
    double wide;
    if (mortise_read_tagged(value, MORTISE_F32, &narrow, 4)) return narrow;
    return mortise_read_tagged(value, MORTISE_F64, &wide, 8) ? wide : (double)mortise_as_int(value);
}

static inline MortiseEntityId mortise_as_entity(MortiseValue value) {
    MortiseEntityId entity = {{0}};
    mortise_read_tagged(value, MORTISE_ENTITY, &entity, 16);
    return entity;
}

// A text, a variant's name or an asset's path. It does not end in a zero byte.
static inline MortiseStr mortise_as_text(MortiseValue value) {
    MortiseTag tag = mortise_tag(value = mortise_inner(value));
    MortiseValue rest = mortise_after(value, 1);
    if (tag == MORTISE_ASSET) mortise_read_name(&rest);
    return tag == MORTISE_TEXT || tag == MORTISE_VARIANT || tag == MORTISE_ASSET ? mortise_read_name(&rest) : mortise_str("");
}

// What a variant carries.
static inline MortiseValue mortise_payload(MortiseValue value) {
    value = mortise_inner(value);
    MortiseValue rest = mortise_after(value, mortise_tag(value) == MORTISE_VARIANT ? 1 : SIZE_MAX);
    mortise_read_name(&rest);
    return rest;
}

#endif
