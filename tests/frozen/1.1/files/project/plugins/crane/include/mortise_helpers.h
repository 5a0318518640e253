// Connects a C plugin to the editor, and shortens the calls that every plugin makes.

#ifndef MORTISE_HELPERS_H
#define MORTISE_HELPERS_H

#include "mortise_values.h"

// The editor's tables. The last five are null in a host that has no screen.
typedef struct {
    MortiseMailbox mailbox;
    const MortiseRegistryTable *registry;
    const MortiseSceneTable *scene;
    const MortiseColumnsTable *columns;
    const MortiseSelectionTable *selection;
    const MortiseHistoryTable *history;
    const MortiseAssetsTable *assets;
    const MortiseLogTable *log;
    const MortiseLayoutTable *layout;
    const MortiseWidgetsTable *widgets;
    const MortisePaintTable *paint;
    const MortiseInputTable *input;
    const MortiseGpuTable *gpu;
} MortiseTables;

// `MORTISE_PLUGIN` defines this, and fills it before your `load` runs.
extern MortiseTables mortise;

// An extension's function. It gets the arguments as a tuple, and may append one value to `result`. If it fails, its
// edits are rolled back, and the error is that of the editor's last refusal or the one from `mortise_fail`.
typedef MortiseStatus (*MortiseFunction)(MortiseValue arguments, MortiseBuffer *result);

// Returns from the enclosing function if a call fails.
#define MORTISE_TRY(call)                                              \
    do {                                                               \
        if ((call) != MORTISE_STATUS_OK) return MORTISE_STATUS_FAILED; \
    } while (0)

// Write `return mortise_fail(result, "why")` to fail with your own message.
static inline MortiseStatus mortise_fail(MortiseBuffer *result, const char *message) {
    result->length = 0;
    mortise_put(result, "<Error (s)>", message);
    return MORTISE_STATUS_FAILED;
}

static inline MortiseStatus mortise_dispatch(size_t function, MortiseU8Slice arguments, MortiseU8Sink out) {
    MortiseBuffer result = {0};
    MortiseStatus status = function ? ((MortiseFunction)function)(arguments, &result) : MORTISE_STATUS_OK;
    if (result.length == 0) mortise_put(&result, "-");
    MortiseValue value = mortise_value(&result);
    MortiseStr message = mortise_as_text(mortise_item(mortise_payload(value), 0));
    if (status == MORTISE_STATUS_OK) out.write(out.context, value);
    else if (message.length > 0) out.write(out.context, (MortiseU8Slice){(const uint8_t *)message.data, message.length});
    else mortise.registry->last_error(out);
    mortise_free(&result);
    return status == MORTISE_STATUS_OK ? status : MORTISE_STATUS_FAILED;
}

// The body of a function whose last parameters are a format and its arguments. `call` can use their `value`.
#define MORTISE_WITH_VALUE(format, call)          \
    MortiseBuffer buffer = {0};                   \
    va_list arguments;                            \
    va_start(arguments, format);                  \
    mortise_put_next(&buffer, format, &arguments); \
    va_end(arguments);                            \
    MortiseValue value = mortise_value(&buffer);  \
    MortiseStatus status = (call);                \
    mortise_free(&buffer);                        \
    return status

// Registers an extension while the plugin loads. The format, as in `mortise_put`, gives its description. `function` is
// null for an extension that only describes something, such as a component type.
static inline MortiseStatus mortise_register(const char *point, const char *id, MortiseFunction function, const char *format, ...) {
    MortiseCallback callback = {(size_t)function, mortise_dispatch};
    MORTISE_WITH_VALUE(format, mortise.registry->register_(mortise_str(point), mortise_str(id), value, callback));
}

// Calls a command, a service or another extension. The format gives the tuple of arguments.
static inline MortiseStatus mortise_call(MortiseBuffer *result, const char *point, const char *id, const char *format, ...) {
    MORTISE_WITH_VALUE(format, mortise.registry->call(mortise_str(point), mortise_str(id), value, mortise_into(result)));
}

// Adds a component. The format gives some of its fields.
static inline MortiseStatus mortise_add(MortiseDocumentId scene, const MortiseEntityId *entity, const char *component, const char *format, ...) {
    MORTISE_WITH_VALUE(format, mortise.scene->add(scene, entity, mortise_str(component), value));
}

// Changes the fields of a component that the format gives.
static inline MortiseStatus mortise_set(MortiseDocumentId scene, const MortiseEntityId *entity, const char *component, const char *format, ...) {
    MORTISE_WITH_VALUE(format, mortise.scene->set(scene, entity, mortise_str(component), value));
}

// Reads a component's fields into a buffer, in place of what that holds.
static inline MortiseStatus mortise_get(MortiseDocumentId scene, const MortiseEntityId *entity, const char *component, MortiseBuffer *fields) {
    fields->length = 0;
    return mortise.scene->get(scene, entity, mortise_str(component), mortise_into(fields));
}

static inline void mortise_label(const char *text) { mortise.widgets->label(mortise_str(text), (MortiseTextStyle){0}); }

// Draws a button, and returns whether it was clicked.
static inline bool mortise_button(const char *text) {
    MortiseStr none = mortise_str("");
    MortiseResponse button = mortise.widgets->button(none, mortise_str(text), none, (MortiseTextStyle){0}, &(MortisePoint){{0}});
    return (button.interaction & MORTISE_INTERACTION_CLICKED) != 0;
}

enum { MORTISE_ERROR = 1, MORTISE_WARNING, MORTISE_INFO };

// Writes to the Console. Any thread may do this.
#define mortise_log(level, text) \
    mortise.log->write(mortise.mailbox, (MortiseMessage){level, mortise_str(""), mortise_str(text), mortise_str(__FILE__), __LINE__, {{0}}})

static inline MortiseStatus mortise_connect(const MortiseHost *host, MortiseU8Sink error, MortiseStatus (*load)(void)) {
#define MORTISE_TABLE(name) host->table(mortise_str(MORTISE_##name##_TABLE), NULL)
    mortise = (MortiseTables){host->mailbox, MORTISE_TABLE(REGISTRY), MORTISE_TABLE(SCENE), MORTISE_TABLE(COLUMNS),
                              MORTISE_TABLE(SELECTION), MORTISE_TABLE(HISTORY), MORTISE_TABLE(ASSETS), MORTISE_TABLE(LOG),
                              MORTISE_TABLE(LAYOUT), MORTISE_TABLE(WIDGETS), MORTISE_TABLE(PAINT), MORTISE_TABLE(INPUT),
                              MORTISE_TABLE(GPU)};
#undef MORTISE_TABLE
    if (load() == MORTISE_STATUS_OK) return MORTISE_STATUS_OK;
    mortise.registry->last_error(error);
    return MORTISE_STATUS_FAILED;
}

// Makes this library a plugin. Write it once. `load` takes nothing, registers the extensions and returns a status.
#define MORTISE_PLUGIN(id, version, load)                                                                         \
    MortiseTables mortise;                                                                                        \
    static MortiseStatus mortise_load(const MortiseHost *host, MortiseU8Sink error) {                             \
        return mortise_connect(host, error, load);                                                                \
    }                                                                                                             \
    MORTISE_EXPORT const MortisePlugin *mortise_plugin_entry(void) {                                              \
        static const MortisePlugin plugin = {                                                                     \
            {MORTISE_API_MAJOR, MORTISE_API_MINOR}, {id, sizeof id - 1}, {version, sizeof version - 1}, mortise_load}; \
        return &plugin;                                                                                           \
    }

#endif
