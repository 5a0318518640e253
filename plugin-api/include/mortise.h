// The binary interface between the Mortise editor and its plugins. `cargo xtask header` writes this file from the crate
// `plugin-api`, whose rules docs/abi.md explains. Do not edit it.

#ifndef MORTISE_H
#define MORTISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define MORTISE_EXPORT __declspec(dllexport)
#else
#define MORTISE_EXPORT __attribute__((visibility("default")))
#endif

// Borrowed UTF-8, with no zero byte at its end. Here and in a slice, `data` must never be null.
typedef struct {
    const char *data;
    size_t length;
} MortiseStr;

// The greatest number of rows in a page.
#define MORTISE_PAGE 1024

// The version of this interface.
#define MORTISE_API_MAJOR 1
#define MORTISE_API_MINOR 1

// How a query uses a component. With no flag, an entity must have the component, and it must be enabled.
typedef uint32_t MortiseAccess;
enum {
    // The plugin may write the component's inline bytes. Only the copy of a scene that is being played allows
    // this.
    MORTISE_ACCESS_WRITE = 1,
    // An entity matches whether or not it has the component.
    MORTISE_ACCESS_OPTIONAL = 2,
    // An entity does not match if it has the component enabled. The span has no `Cells` for this term.
    MORTISE_ACCESS_WITHOUT = 4,
    // At least one of the components with this flag must have been written since the cursor.
    MORTISE_ACCESS_CHANGED = 8,
    // The plugin also needs the component's rest.
    MORTISE_ACCESS_REST = 16,
    // A disabled component counts too. This flag is for `gather`.
    MORTISE_ACCESS_DISABLED = 32,
    // If any term of a `sweep` has this flag, each span has twice as many `Cells`. In the second half, `inline`
    // points to each term's next page. The plugin may only prefetch from there. This flag is new in 1.1.
    MORTISE_ACCESS_NEXT_PAGE = 64,
};

// A version of the plugin API. A host loads a plugin if both have the same major version, and the plugin's minor
// version is not above the host's.
typedef struct {
    // Changes when old plugins would break.
    uint32_t major;
    // Grows with each added table or function.
    uint32_t minor;
} MortiseApiVersion;

typedef struct {
    const uint8_t *data;
    size_t length;
} MortiseU8Slice;

// How a call ended.
typedef uint32_t MortiseStatus;
enum {
    // The call was refused, and changed nothing.
    MORTISE_STATUS_FAILED = 0,
    // The call succeeded.
    MORTISE_STATUS_OK = 1,
    // The plugin panicked. Only plugins return this.
    MORTISE_STATUS_PANICKED = 2,
};

typedef struct {
    void *context;
    void (*write)(void *context, MortiseU8Slice piece);
} MortiseU8Sink;

typedef struct {
    const MortiseU8Slice *data;
    size_t length;
} MortiseU8SliceSlice;

// An encoded value that changes hands without being copied. Any thread may read it and release it.
//
// It may be in several pieces, which can be cut only directly before and after the contents of a byte string.
typedef struct {
    // The pieces in order. They stay valid and unchanged until `release` is called.
    MortiseU8SliceSlice pieces;
    // The argument for `release`.
    void *owner;
    // Whoever holds the blob calls this once, when they are done with it.
    void (*release)(void *owner);
} MortiseBlob;

// Fills and reads the asset store. A key is an asset's id, or its path if it has none.
typedef struct {
    // Stores a blob of a kind such as `mesh`. It replaces any blob with the same key.
    MortiseStatus (*put)(MortiseStr key, MortiseStr kind, MortiseU8Slice blob);
    // Writes a blob to the sink, in one piece. Fails if there is no such blob, or if it is of another kind.
    MortiseStatus (*get)(MortiseStr key, MortiseStr kind, MortiseU8Sink out);
    // Removes a blob from the store.
    MortiseStatus (*remove)(MortiseStr key);
    // Returns a number that grows each time the blob is replaced, or zero if there is no such blob. For the empty
    // key, the number grows with every change to the store.
    uint64_t (*generation)(MortiseStr key);
    // Lists the keys of all blobs of a kind, sorted, as a list value.
    MortiseStatus (*keys)(MortiseStr kind, MortiseU8Sink out);
    // Works as `put` does, but takes the blob over, even if it fails. With `beside`, the key keeps the blobs of other
    // kinds that it has.
    MortiseStatus (*adopt)(MortiseStr key, MortiseStr kind, MortiseBlob blob, bool beside);
    // Works as `get` does, but writes a handle to `out`, which the caller must release if this succeeds.
    MortiseStatus (*share)(MortiseStr key, MortiseStr kind, MortiseBlob *out);
} MortiseAssetsTable;
#define MORTISE_ASSETS_TABLE "assets"

// The type of a vertex attribute.
typedef uint32_t MortiseAttribute;
enum {
    // `f32`.
    MORTISE_ATTRIBUTE_F32 = 0,
    // `vec2<f32>`.
    MORTISE_ATTRIBUTE_VEC2 = 1,
    // `vec3<f32>`.
    MORTISE_ATTRIBUTE_VEC3 = 2,
    // `vec4<f32>`.
    MORTISE_ATTRIBUTE_VEC4 = 3,
    // `u32`.
    MORTISE_ATTRIBUTE_U32 = 4,
    // Four bytes read as `vec4<f32>` from 0 to 1.
    MORTISE_ATTRIBUTE_UNORM8X4 = 5,
};

// What a shader finds at a binding.
typedef uint32_t MortiseBindingKind;
enum {
    // A uniform buffer.
    MORTISE_BINDING_KIND_UNIFORM = 0,
    // `texture_2d<f32>`.
    MORTISE_BINDING_KIND_TEXTURE = 1,
    // `texture_2d<u32>`.
    MORTISE_BINDING_KIND_UINT_TEXTURE = 2,
    // `texture_depth_2d`.
    MORTISE_BINDING_KIND_DEPTH_TEXTURE = 3,
    // `sampler`.
    MORTISE_BINDING_KIND_SAMPLER = 4,
    // `sampler_comparison`.
    MORTISE_BINDING_KIND_COMPARISON_SAMPLER = 5,
};

// A generational handle to a buffer, texture, sampler, bind group or pipeline. Zero means none.
typedef uint64_t MortiseGpuHandle;

// One resource in a bind group.
typedef struct {
    // How the shader sees the resource.
    MortiseBindingKind kind;
    // The buffer, texture or sampler.
    MortiseGpuHandle resource;
} MortiseBinding;

typedef struct {
    const uint64_t *data;
    size_t length;
} MortiseU64Slice;

typedef struct {
    void *context;
    void (*write)(void *context, MortiseU64Slice piece);
} MortiseU64Sink;

// The callback that draws a container's contents. The host calls it at most once. Unlike other sinks, it may call the
// host.
//
// A virtual list passes two numbers: its first visible row, and the row after its last visible one. Other containers
// call it with an empty slice.
typedef MortiseU64Sink MortiseBody;

// What a buffer holds.
typedef uint32_t MortiseBufferKind;
enum {
    // Vertices or instances.
    MORTISE_BUFFER_KIND_VERTEX = 0,
    // 32-bit indices.
    MORTISE_BUFFER_KIND_INDEX = 1,
    // Uniforms.
    MORTISE_BUFFER_KIND_UNIFORM = 2,
};

// Pointer buttons.
typedef uint32_t MortiseButtons;
enum {
    // The primary button, which is usually the left one.
    MORTISE_BUTTONS_PRIMARY = 1,
    // The secondary button, which is usually the right one.
    MORTISE_BUTTONS_SECONDARY = 2,
    // The middle button, or a press of the wheel.
    MORTISE_BUTTONS_MIDDLE = 4,
};

// A function in a plugin that takes a list of values and returns one value.
typedef struct {
    // The host passes this back as the first argument of `call`.
    size_t context;
    // The function. If it returns `Status.OK`, it has written its result to the sink. Otherwise it has written an
    // error message as UTF-8.
    MortiseStatus (*call)(size_t context, MortiseU8Slice arguments, MortiseU8Sink out);
} MortiseCallback;

// One component's data in a `Span`. Each pointer points to an array that has an item for each row.
typedef struct {
    // One bit for each row, set if that row has the component. The plugin must not touch any other row.
    uint64_t present[16];
    // The distance in bytes from one row's inline fields to the next row's, as in the type's `Storage`.
    size_t stride;
    // The inline bytes of each row, `stride` bytes apart. Every number that the plugin writes must be finite.
    uint8_t *inline_;
    // The rest of each row as a struct value, if the term has `Access.REST`. Rows with equal pointers have equal
    // values.
    const MortiseU8Slice *rest;
    // One byte for each row, zero at first. The plugin sets it to one when it has written that row. Since 1.1, the
    // host ignores the bytes of rows that are in none of the span's runs.
    uint8_t *written;
} MortiseCells;

// The kind of a `Change`. A reader skips the kinds that it does not know.
typedef uint32_t MortiseChangeKind;
enum {
    // Anything may have changed. Either the document is new, its schemas changed, or the log no longer reaches
    // back to the reader's cursor. If only the selection has changed since then, its component is `selection`.
    MORTISE_CHANGE_KIND_RESET = 0,
    // An entity was created. A `COMPONENT_ADDED` follows for each of its components.
    MORTISE_CHANGE_KIND_CREATED = 1,
    // An entity was deleted. A `COMPONENT_REMOVED` came before this for each of its components.
    MORTISE_CHANGE_KIND_DELETED = 2,
    // An entity's name changed.
    MORTISE_CHANGE_KIND_RENAMED = 3,
    // An entity's parent changed, or its place among its siblings did.
    MORTISE_CHANGE_KIND_MOVED = 4,
    // An entity's own active flag changed.
    MORTISE_CHANGE_KIND_ACTIVE = 5,
    // An entity gained a component.
    MORTISE_CHANGE_KIND_COMPONENT_ADDED = 6,
    // An entity lost a component.
    MORTISE_CHANGE_KIND_COMPONENT_REMOVED = 7,
    // A component's value or enabled flag changed.
    MORTISE_CHANGE_KIND_COMPONENT_CHANGED = 8,
    // An entity was selected.
    MORTISE_CHANGE_KIND_SELECTED = 9,
    // An entity was deselected.
    MORTISE_CHANGE_KIND_DESELECTED = 10,
    // The selection became empty.
    MORTISE_CHANGE_KIND_SELECTION_CLEARED = 11,
    // A sweep wrote this component on some entities. The `columns` table's `written` lists them.
    MORTISE_CHANGE_KIND_COLUMN_WRITTEN = 12,
};

// An entity's UUID. All zeroes means no entity. Where a function takes a parent, all zeroes means the top level of the
// scene.
typedef struct {
    uint8_t at[16];
} MortiseEntityId;

// One entry of a document's change log.
typedef struct {
    // What happened.
    MortiseChangeKind kind;
    // The entity that changed, or zero.
    MortiseEntityId entity;
    // The component's stored name, or empty. The string lives as long as the process.
    MortiseStr component;
} MortiseChange;

// A generational handle to a *document*, which is a scene that is open in the editor.
typedef uint64_t MortiseDocumentId;

// One component of a query.
typedef struct {
    // The component's stored name.
    MortiseStr component;
    // How the query uses the component.
    MortiseAccess access;
} MortiseTerm;

typedef struct {
    const MortiseTerm *data;
    size_t length;
} MortiseTermSlice;

typedef struct {
    uint16_t at[2];
} MortiseU16x2;

typedef struct {
    const MortiseU16x2 *data;
    size_t length;
} MortiseU16x2Slice;

typedef struct {
    const MortiseCells *data;
    size_t length;
} MortiseCellsSlice;

// The rows of one page that match a query. Its pointers are valid until the sink returns.
typedef struct {
    // The matching rows, as ranges in ascending order. Each range is its first row and the row after its last.
    MortiseU16x2Slice runs;
    // Points to the id of the entity in row zero.
    const MortiseEntityId *entities;
    // The distance in bytes from one row's id to the next row's.
    size_t entity_stride;
    // The cells of each term, in order. Terms with `Access.WITHOUT` are left out.
    MortiseCellsSlice cells;
} MortiseSpan;

typedef struct {
    const MortiseSpan *data;
    size_t length;
} MortiseSpanSlice;

typedef struct {
    void *context;
    void (*write)(void *context, MortiseSpanSlice piece);
} MortiseSpanSink;

typedef struct {
    const MortiseEntityId *data;
    size_t length;
} MortiseEntityIdSlice;

// An entity's place in the hierarchy.
typedef struct {
    // Its parent, or zero for a root entity.
    MortiseEntityId parent;
    // The sibling before it, or zero.
    MortiseEntityId previous;
    // The sibling after it, or zero.
    MortiseEntityId next;
    // Its first child, or zero.
    MortiseEntityId first;
    // If a plugin derived this entity, as for a part of a prefab instance, the saved ancestor that it was derived for.
    // Otherwise zero.
    MortiseEntityId owner;
    // How many children it has.
    uint32_t children;
    // Its depth in the hierarchy. A root entity has depth one.
    uint32_t depth;
    // Its own active flag, whatever those of its ancestors are.
    bool active;
    // Whether it and all its ancestors are active.
    bool active_in_scene;
} MortiseNode;

typedef struct {
    const MortiseNode *data;
    size_t length;
} MortiseNodeSlice;

typedef struct {
    void *context;
    void (*write)(void *context, MortiseNodeSlice piece);
} MortiseNodeSink;

typedef struct {
    void *context;
    void (*write)(void *context, MortiseEntityIdSlice piece);
} MortiseEntityIdSink;

typedef struct {
    const float *data;
    size_t length;
} MortisefloatSlice;

typedef struct {
    void *context;
    void (*write)(void *context, MortisefloatSlice piece);
} MortisefloatSink;

// Reads and writes many components at once.
typedef struct {
    // Describes how a type is stored, as a `Storage` record. The answer is valid until the registry's generation
    // changes.
    MortiseStatus (*storage)(MortiseStr component, MortiseU8Sink out);
    // Lends the sink each page of the active entities that match the terms. The sink may call the host to read,
    // but not to edit. `cursor` is a position in the change log, and the call moves it past the sweep's own
    // writes.
    MortiseStatus (*sweep)(MortiseDocumentId document, MortiseTermSlice terms, uint64_t *cursor, MortiseSpanSink out);
    // Lends the sink copies of one component of these entities. There is a row for each entity, in the order
    // given.
    MortiseStatus (*gather)(MortiseDocumentId document, const MortiseTerm *term, MortiseEntityIdSlice entities, MortiseSpanSink out);
    // Reads each entity's place in the hierarchy. The node is all zeroes for an entity that does not exist.
    MortiseStatus (*nodes)(MortiseDocumentId document, MortiseEntityIdSlice entities, MortiseNodeSink out);
    // Reads each entity's name. The sink receives one name in each piece.
    MortiseStatus (*names)(MortiseDocumentId document, MortiseEntityIdSlice entities, MortiseU8Sink out);
    // Lists the entities of a play copy whose component has been written since `cursor`, a position in the change
    // log.
    MortiseStatus (*written)(MortiseDocumentId document, MortiseStr component, uint64_t cursor, MortiseEntityIdSink out);
    // Reads `count` of one component's *numbers*, from the one at `first` on. Those are its `f32` fields and the
    // parts of its vectors and colours, in the order of its fields. This is several times faster than `get`.
    MortiseStatus (*numbers)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component, size_t first, size_t count, MortisefloatSink out);
    // Changes some of a component's numbers, from the one at `first` on, as `set` would. A NaN leaves its number as
    // it is.
    MortiseStatus (*set_numbers)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component, size_t first, MortisefloatSlice numbers);
    // Writes each entity's parent, which is all zeroes for a root or for an entity that does not exist.
    MortiseStatus (*parents)(MortiseDocumentId document, MortiseEntityIdSlice entities, MortiseEntityIdSink out);
} MortiseColumnsTable;
#define MORTISE_COLUMNS_TABLE "columns"

// When a fragment passes the depth test.
typedef uint32_t MortiseCompare;
enum {
    // The fragment always passes. For a sampler, this means that it makes no comparison.
    MORTISE_COMPARE_ALWAYS = 0,
    // The fragment passes if its depth is less than or equal to the stored depth.
    MORTISE_COMPARE_LESS_EQUAL = 1,
    // The fragment passes if its depth is greater than or equal to the stored depth.
    MORTISE_COMPARE_GREATER_EQUAL = 2,
};

// One draw call.
typedef struct {
    // Its pipeline.
    MortiseGpuHandle pipeline;
    // Its bind groups.
    MortiseGpuHandle groups[4];
    // Its vertex buffers.
    MortiseGpuHandle buffers[4];
    // The byte offset at which each vertex buffer starts.
    uint64_t offsets[4];
    // Its index buffer.
    MortiseGpuHandle indices;
    // The first index to draw, or the first vertex if there is no index buffer.
    uint32_t first;
    // How many indices or vertices to draw.
    uint32_t count;
    // How many instances to draw.
    uint32_t instances;
} MortiseDraw;

// Identifies one loaded plugin in calls to the functions that any thread may call.
typedef uint64_t MortiseMailbox;

// What the host gives a plugin as it loads.
typedef struct {
    // The host's version.
    MortiseApiVersion api;
    // Identifies this plugin in calls to the functions that any thread may call.
    MortiseMailbox mailbox;
    // Returns the table with this id, which lives as long as the process. Returns null if the host has no such table,
    // or if the host's table does not begin with `layout`. The plugin must then fail to load.
    //
    // A plugin in another language than Rust passes no layout, and gets the table as a plain struct of functions.
    const void *(*table)(MortiseStr id, const void *layout);
} MortiseHost;

// A plugin's description of itself.
typedef struct {
    // The API version that the plugin was built against. This field comes first in every version, so that any host can
    // read it.
    MortiseApiVersion api;
    // The short name by which users and other plugins know this plugin.
    MortiseStr id;
    // The plugin's own semantic version.
    MortiseStr version;
    // Fetches the host's tables and registers the plugin's extensions. The host calls it once. If it fails, it writes
    // the error message to the sink.
    MortiseStatus (*load)(const MortiseHost *host, MortiseU8Sink error);
} MortisePlugin;

// The function that a plugin exports. It returns the plugin's description, and must do nothing else.
typedef const MortisePlugin *(*MortiseEntryPoint)(void);

// How a container places its contents.
typedef uint32_t MortiseFlow;
enum {
    // Top to bottom.
    MORTISE_FLOW_DOWN = 0,
    // Left to right, in one row.
    MORTISE_FLOW_RIGHT = 1,
    // Right to left, in one row.
    MORTISE_FLOW_LEFT = 2,
    // Left to right, in as many rows as it takes.
    MORTISE_FLOW_WRAP = 3,
    // Top to bottom, centred.
    MORTISE_FLOW_CENTERED = 4,
};

// A texture's format.
typedef uint32_t MortiseFormat;
enum {
    // The pipeline has no such attachment.
    MORTISE_FORMAT_NONE = 0,
    // Four bytes, which shaders read and write with no conversion.
    MORTISE_FORMAT_RGBA8 = 1,
    // Four bytes that are stored as sRGB. Shaders see linear values.
    MORTISE_FORMAT_RGBA8_SRGB = 2,
    // Four half floats.
    MORTISE_FORMAT_RGBA16_FLOAT = 3,
    // One byte.
    MORTISE_FORMAT_R8 = 4,
    // One 32-bit integer.
    MORTISE_FORMAT_R32_UINT = 5,
    // 32-bit depth.
    MORTISE_FORMAT_DEPTH32 = 6,
};

// A two-dimensional texture.
typedef struct {
    // Width and height.
    uint32_t size[2];
    // Its format.
    MortiseFormat format;
    // The number of mip levels. A texture can be a render target only if it has exactly one.
    uint32_t levels;
    // The number of samples in each pixel: 1 or 4. A texture with 4 can only be drawn to and resolved.
    uint32_t samples;
} MortiseTextureSpec;

// What a sampler returns for coordinates outside a texture.
typedef uint32_t MortiseWrap;
enum {
    // The texture's edge is extended.
    MORTISE_WRAP_CLAMP = 0,
    // The texture repeats.
    MORTISE_WRAP_REPEAT = 1,
    // The texture repeats, and every other copy is mirrored.
    MORTISE_WRAP_MIRROR = 2,
};

typedef struct {
    const MortiseBinding *data;
    size_t length;
} MortiseBindingSlice;

typedef struct {
    const MortiseAttribute *data;
    size_t length;
} MortiseAttributeSlice;

// The layout of one vertex buffer. Its attributes are tightly packed, and their shader locations continue from those
// of the previous buffer.
typedef struct {
    // Its attributes.
    MortiseAttributeSlice attributes;
    // Whether the buffer advances once for each instance, instead of once for each vertex.
    bool per_instance;
} MortiseVertexLayout;

typedef struct {
    const MortiseVertexLayout *data;
    size_t length;
} MortiseVertexLayoutSlice;

typedef struct {
    const MortiseBindingKind *data;
    size_t length;
} MortiseBindingKindSlice;

typedef struct {
    const MortiseBindingKindSlice *data;
    size_t length;
} MortiseBindingKindSliceSlice;

// A pipeline's fixed-function state.
typedef uint32_t MortiseRaster;
enum {
    // Draws a line for each two vertices, instead of a triangle for each three.
    MORTISE_RASTER_LINES = 1,
    // Back faces are not drawn.
    MORTISE_RASTER_CULL_BACK = 2,
    // Front faces wind clockwise.
    MORTISE_RASTER_CLOCKWISE = 4,
    // Depth is written.
    MORTISE_RASTER_WRITE_DEPTH = 8,
    // Colour is blended using straight (not premultiplied) alpha.
    MORTISE_RASTER_BLEND = 16,
};

// A render pipeline.
typedef struct {
    // WGSL source.
    MortiseStr shader;
    // The vertex entry point.
    MortiseStr vertex;
    // The fragment entry point. It is empty if there is no fragment shader.
    MortiseStr fragment;
    // Its vertex buffers.
    MortiseVertexLayoutSlice buffers;
    // The kinds of the bindings in each bind group. Groups and bindings are numbered from zero.
    MortiseBindingKindSliceSlice groups;
    // The format of the colour target.
    MortiseFormat color;
    // The format of the depth target.
    MortiseFormat depth;
    // The depth test.
    MortiseCompare compare;
    // Constant and slope-scaled depth bias.
    float depth_bias[2];
    // The number of samples in each pixel of the targets.
    uint32_t samples;
    // The other fixed-function state, such as culling and blending.
    MortiseRaster raster;
} MortisePipelineSpec;

// Where a render pass draws.
typedef struct {
    // The colour target.
    MortiseGpuHandle color;
    // The texture into which a multisampled colour target is resolved.
    MortiseGpuHandle resolve;
    // The depth target.
    MortiseGpuHandle depth;
    // Whether the targets are cleared first.
    bool clear;
    // The colour to which the colour target is cleared.
    float clear_color[4];
    // The depth to which the depth target is cleared.
    float clear_depth;
} MortisePassSpec;

typedef struct {
    const MortiseDraw *data;
    size_t length;
} MortiseDrawSlice;

typedef struct {
    uint32_t at[4];
} MortiseU32x4;

typedef struct {
    const MortiseU32x4 *data;
    size_t length;
} MortiseU32x4Slice;

// Draws with the editor's graphics adapter.
typedef struct {
    // Creates a buffer of `size` bytes, filled with zeroes.
    MortiseStatus (*buffer)(MortiseBufferKind kind, uint64_t size, MortiseGpuHandle *out);
    // Writes into a buffer. The offset and the length must be multiples of four.
    MortiseStatus (*write_buffer)(MortiseGpuHandle buffer, uint64_t offset, MortiseU8Slice bytes);
    // Creates a texture that is filled with zeroes.
    MortiseStatus (*texture)(MortiseTextureSpec spec, MortiseGpuHandle *out);
    // Writes tightly packed rows into the region `[x, y, width, height]` of a mip level.
    MortiseStatus (*write_texture)(MortiseGpuHandle texture, uint32_t level, const uint32_t *region, MortiseU8Slice bytes);
    // Waits for all earlier work to finish, and then reads a region as tightly packed rows.
    MortiseStatus (*read_texture)(MortiseGpuHandle texture, const uint32_t *region, MortiseU8Sink out);
    // Creates a sampler.
    MortiseStatus (*sampler)(bool linear, const MortiseWrap *wrap, MortiseCompare compare, MortiseGpuHandle *out);
    // Creates a bind group. It can be used with any pipeline whose group has the same kinds of binding.
    MortiseStatus (*bind_group)(MortiseBindingSlice bindings, MortiseGpuHandle *out);
    // Creates a render pipeline.
    MortiseStatus (*pipeline)(MortisePipelineSpec spec, MortiseGpuHandle *out);
    // Runs one render pass.
    MortiseStatus (*pass)(MortisePassSpec spec, MortiseDrawSlice draws);
    // Releases a handle. Work that has already been submitted is not affected.
    void (*release)(MortiseGpuHandle handle);
    // Like `pass`, but each draw goes into its own region `[x, y, width, height]` of the targets.
    MortiseStatus (*pass_in_regions)(MortisePassSpec spec, MortiseDrawSlice draws, MortiseU32x4Slice regions);
} MortiseGpuTable;
#define MORTISE_GPU_TABLE "gpu"

// Groups edits into transactions.
typedef struct {
    // Opens a transaction.
    MortiseStatus (*begin)(MortiseStr label);
    // Closes the innermost transaction that this callback opened. Its edits stay if `keep` is true, and are rolled
    // back otherwise.
    MortiseStatus (*end)(bool keep);
} MortiseHistoryTable;
#define MORTISE_HISTORY_TABLE "history"

// A position or size.
typedef struct {
    float at[2];
} MortisePoint;

// Modifier keys.
typedef uint32_t MortiseModifiers;
enum {
    // Ctrl, or Command on macOS.
    MORTISE_MODIFIERS_CTRL = 1,
    // Shift.
    MORTISE_MODIFIERS_SHIFT = 2,
    // Alt, or Option on macOS.
    MORTISE_MODIFIERS_ALT = 4,
};

// The input of one frame.
typedef struct {
    // Where the pointer is, or last was.
    MortisePoint pointer;
    // How far the pointer has moved since the last frame.
    MortisePoint pointer_delta;
    // Where the pointer was when the held buttons were pressed. If no button is down, this is where the pointer is.
    MortisePoint press_origin;
    // How far the wheel turned, in points.
    MortisePoint scroll;
    // The zoom factor from a pinch, or from Ctrl with the wheel. It is 1 if there was neither.
    float zoom;
    // The buttons that are down.
    MortiseButtons down;
    // The buttons that went down in this frame.
    MortiseButtons pressed;
    // The buttons that came up in this frame.
    MortiseButtons released;
    // The modifier keys that are down.
    MortiseModifiers modifiers;
    // Seconds since the window opened.
    double time;
    // Seconds since the last frame, for animation.
    float delta;
    // The number of physical pixels in one point.
    float pixels_per_point;
    // Whether a text field has keyboard focus, or had it when this frame began.
    bool typing;
    // Whether the panel being drawn is the one that the user last clicked.
    bool panel_focused;
} MortiseInput;

// Reads input. Keys have names such as `W`, `F2`, `ArrowUp`, `Enter` and `Escape`.
typedef struct {
    // Returns this frame's input.
    MortiseInput (*input)(void);
    // Returns whether a key is down.
    bool (*key_down)(MortiseStr key);
    // Returns whether a key, or a combination such as `Ctrl+C`, went down or repeated in this frame. With `consume`,
    // nothing else sees that key press, and in a focused panel no shortcut gets it in the next frame.
    bool (*key_pressed)(MortiseStr key, bool consume);
    // Stops all shortcuts from firing for one more frame. If a combination such as `Ctrl+D` was pressed in this
    // frame, it goes to the sink.
    void (*capture_shortcut)(MortiseU8Sink out);
    // Starts dragging a value of a kind such as `entities`. `text` is shown beside the pointer during the drag.
    void (*start_drag)(MortiseStr kind, MortiseU8Slice value, MortiseStr text);
    // Reads the value of this kind that is being dragged. The value can be read up to and including the frame in
    // which it is dropped.
    MortiseStatus (*dragged)(MortiseStr kind, MortiseU8Sink out);
    // Sets the pointer's shape for this frame, by its CSS name, such as `not-allowed`. The name `captured`
    // hides the pointer, and holds it in the middle of what is being drawn.
    void (*cursor)(MortiseStr name);
    // Asks for another frame after `seconds`. Otherwise the window draws a frame only after input or a change.
    void (*repaint)(float seconds);
} MortiseInputTable;
#define MORTISE_INPUT_TABLE "ui.input"

// What the user did to a widget in this frame.
typedef uint32_t MortiseInteraction;
enum {
    // The pointer is over the widget, and nothing else is being dragged.
    MORTISE_INTERACTION_HOVERED = 1,
    // The pointer is over the widget, even if something else is being dragged.
    MORTISE_INTERACTION_CONTAINS_POINTER = 2,
    // The widget was clicked with the primary button, or activated with the keyboard.
    MORTISE_INTERACTION_CLICKED = 4,
    // The widget was double-clicked.
    MORTISE_INTERACTION_DOUBLE_CLICKED = 8,
    // The widget was clicked with the secondary button.
    MORTISE_INTERACTION_SECONDARY_CLICKED = 16,
    // A drag began.
    MORTISE_INTERACTION_DRAG_STARTED = 32,
    // It is being dragged.
    MORTISE_INTERACTION_DRAGGED = 64,
    // A drag ended.
    MORTISE_INTERACTION_DRAG_STOPPED = 128,
    // A button that was pressed on it is still down.
    MORTISE_INTERACTION_HELD = 256,
    // Its value changed.
    MORTISE_INTERACTION_CHANGED = 512,
    // It has keyboard focus.
    MORTISE_INTERACTION_FOCUSED = 1024,
    // It has just lost keyboard focus.
    MORTISE_INTERACTION_LOST_FOCUS = 2048,
    // The user asked to close this modal.
    MORTISE_INTERACTION_DISMISSED = 4096,
};

// An axis-aligned rectangle.
typedef struct {
    // The top left corner.
    MortisePoint min;
    // The bottom right corner.
    MortisePoint max;
} MortiseRect;

// Describes a widget or container that has been drawn.
typedef struct {
    // Identifies the widget until this frame ends.
    uint64_t widget;
    // Where it is.
    MortiseRect rect;
    // What the user did to it.
    MortiseInteraction interaction;
} MortiseResponse;

// An sRGB colour with straight alpha, each channel from 0 to 1.
typedef struct {
    float at[4];
} MortiseRgba;

// What opens a popup, and what closes it.
typedef uint32_t MortiseTrigger;
enum {
    // A click on the widget opens the popup, and a click inside closes it.
    MORTISE_TRIGGER_MENU = 0,
    // A secondary click on the widget opens the popup, and a click inside closes it.
    MORTISE_TRIGGER_CONTEXT_MENU = 1,
    // A click on the widget opens the popup. It stays open until the user clicks outside it or the plugin calls
    // `close`.
    MORTISE_TRIGGER_POPUP = 2,
    // The popup shows while the pointer rests on the widget.
    MORTISE_TRIGGER_TOOLTIP = 3,
};

// Arranges widgets.
typedef struct {
    // Returns the space that is left in the current container.
    MortiseRect (*available)(void);
    // Returns the visible part of the current container.
    MortiseRect (*visible)(void);
    // Leaves a gap.
    void (*space)(float amount);
    // Sets the gap between the widgets that follow in the current container.
    void (*spacing)(const MortisePoint *gap);
    // Draws a container that is as large as its contents. If `width` is above zero, the container is exactly that
    // wide.
    MortiseResponse (*group)(MortiseFlow flow, float width, MortiseBody body);
    // Draws a container over `rect`, and clips its contents to that. It takes no space from the current container.
    MortiseResponse (*place)(MortiseFlow flow, MortiseRect rect, MortiseBody body);
    // Gives the contents widget ids of their own, and greys them out unless `enabled` is true.
    MortiseResponse (*scope)(uint64_t id, bool enabled, MortiseBody body);
    // Draws a rounded background, with a margin around the contents.
    MortiseResponse (*frame)(const MortiseRgba *fill, const MortisePoint *margin, MortiseBody body);
    // Draws an area that scrolls vertically and is at most `height` tall.
    MortiseResponse (*scroll)(uint64_t id, float height, bool follow_end, MortiseBody body);
    // Draws a *virtual list*, which draws only its visible rows. The rows all have the same height, with no gap
    // between them, and the list fills the remaining space. If `reveal` is the number of a row, that row is
    // scrolled into view.
    MortiseResponse (*rows)(uint64_t id, float row_height, uint64_t count, uint64_t reveal, bool follow_end, MortiseBody body);
    // Scrolls the enclosing scroll area down by `amount`.
    void (*scroll_by)(float amount);
    // Scrolls the enclosing scroll area until `rect` is visible.
    void (*scroll_to)(MortiseRect rect);
    // Draws a button that opens a menu. Inside a menu, it opens a submenu.
    MortiseResponse (*menu)(MortiseStr text, MortiseBody body);
    // Draws a drop-down list whose button shows `text`.
    MortiseResponse (*combo)(MortiseStr label, MortiseStr text, float width, MortiseBody body);
    // Attaches a popup to a widget.
    void (*popup)(uint64_t widget, MortiseTrigger trigger, MortiseBody body);
    // Draws a modal dialog over the whole window. It stays open for as long as the plugin calls this in each
    // frame.
    MortiseResponse (*modal)(MortiseStr title, float width, MortiseBody body);
    // Closes the enclosing menu or popup.
    void (*close)(void);
    // Like `place`, for contents that have coordinates of their own. Their point `corner` is at the top left of
    // `rect`, and one of their units is `scale` points long. Inside, the pointer is in those coordinates too.
    void (*place_scaled)(uint64_t id, MortiseRect rect, const MortisePoint *corner, float scale, MortiseBody body);
} MortiseLayoutTable;
#define MORTISE_LAYOUT_TABLE "ui.layout"

// One message.
typedef struct {
    // The severity, from 1 (error) to 5 (trace).
    uint32_t level;
    // What the message is about. If this is empty, the plugin's id is used.
    MortiseStr category;
    // The text.
    MortiseStr text;
    // The source file that the message comes from. It may be empty.
    MortiseStr file;
    // The line in that file, or zero.
    uint32_t line;
    // The entity that the message is about, or zero.
    MortiseEntityId entity;
} MortiseMessage;

// Writes and reads the log.
typedef struct {
    // Adds a message to the log. Any thread may call this, at any time.
    void (*write)(MortiseMailbox mailbox, MortiseMessage message);
    // Asks the editor to call the `poll` extensions soon. Any thread may call this, at any time.
    void (*wake)(MortiseMailbox mailbox);
    // Reads the entries since `cursor` that the log still holds, as a list of `LogEntry` records, and moves the
    // cursor past them. Start with a cursor of zero.
    MortiseStatus (*read)(uint64_t *cursor, MortiseU8Sink out);
} MortiseLogTable;
#define MORTISE_LOG_TABLE "log"

// How a widget or text looks. Flags that do not apply to it are ignored.
typedef uint32_t MortiseLook;
enum {
    // Text is bold.
    MORTISE_LOOK_BOLD = 1,
    // Text is in the fixed-width font.
    MORTISE_LOOK_MONOSPACE = 2,
    // Text breaks into lines instead of being cut short.
    MORTISE_LOOK_WRAP = 4,
    // A button is highlighted, as when it stands for the current choice.
    MORTISE_LOOK_SELECTED = 8,
    // A button has no background until it is hovered.
    MORTISE_LOOK_FLAT = 16,
    // The widget edits several things at once, and their values differ.
    MORTISE_LOOK_MIXED = 32,
    // A text field has several lines.
    MORTISE_LOOK_MULTILINE = 64,
    // A number field shows where the value lies in its range, and a drag across the field covers that range.
    MORTISE_LOOK_SLIDER = 128,
    // A number field takes only whole numbers.
    MORTISE_LOOK_INTEGER = 256,
};

// How a number is edited.
typedef struct {
    // The least value that can be entered.
    double min;
    // The greatest value that can be entered.
    double max;
    // How much the value changes for each point that the pointer is dragged.
    double step;
    // The unit that is shown after the number.
    MortiseStr unit;
    // The field's width. Zero means the theme's width.
    float width;
    // Any of `Look.SLIDER`, `Look.INTEGER` and `Look.MIXED`.
    MortiseLook look;
} MortiseNumberStyle;

// An outline.
typedef struct {
    // The width in points. Zero means no outline.
    float width;
    // Its colour.
    MortiseRgba color;
} MortiseStroke;

typedef struct {
    const MortisePoint *data;
    size_t length;
} MortisePointSlice;

// The style of a piece of text.
typedef struct {
    // The font, and whether the text wraps.
    MortiseLook look;
    // The size in points. Zero means the theme's size.
    float size;
    // The colour. All zeroes means the theme's colour.
    MortiseRgba color;
} MortiseTextStyle;

// Paints shapes, text and textures.
typedef struct {
    // Reads the theme's colour of this name, such as `accent`.
    void (*theme)(MortiseStr name, MortiseRgba *out);
    // Paints a rectangle with rounded corners.
    void (*rect)(MortiseRect rect, float radius, const MortiseRgba *fill, MortiseStroke stroke);
    // Paints a circle.
    void (*circle)(const MortisePoint *center, float radius, const MortiseRgba *fill, MortiseStroke stroke);
    // Paints an open line through the points.
    void (*line)(MortisePointSlice points, MortiseStroke stroke);
    // Paints a convex polygon.
    void (*polygon)(MortisePointSlice points, const MortiseRgba *fill, MortiseStroke stroke);
    // Paints text that is at most `width` wide, and returns the rectangle that it covers. `anchor` is a point of
    // that rectangle, from 0 to 1 on each axis, and is placed at `at`. If `draw` is false, the text is only
    // measured.
    MortiseRect (*text)(MortiseStr text, const MortisePoint *at, const MortisePoint *anchor, float width, MortiseTextStyle style, bool draw);
    // Paints a texture of format `RGBA8` that holds sRGB values.
    void (*image)(MortiseGpuHandle texture, MortiseRect rect);
} MortisePaintTable;
#define MORTISE_PAINT_TABLE "ui.paint"

// Registers, lists and calls extensions.
typedef struct {
    // Reads why the latest call on this thread failed, as UTF-8.
    void (*last_error)(MortiseU8Sink out);
    // Registers an extension, which takes effect once the plugin has loaded. A plugin may call this only during
    // `Plugin.load`.
    MortiseStatus (*register_)(MortiseStr point, MortiseStr id, MortiseU8Slice info, MortiseCallback callback);
    // Lists the extensions at a point in load order, as a list of `Extension` records.
    MortiseStatus (*list)(MortiseStr point, MortiseU8Sink out);
    // Calls an extension. Its edits are rolled back if it fails or panics.
    MortiseStatus (*call)(MortiseStr point, MortiseStr id, MortiseU8Slice arguments, MortiseU8Sink out);
    // Returns whether an extension can be called now.
    bool (*provides)(MortiseStr point, MortiseStr id);
    // Returns a number that changes whenever any extension is added or removed.
    uint64_t (*generation)(void);
    // Reads the value that the host keeps for the `state` or `settings` extension with this id.
    MortiseStatus (*kept)(MortiseStr point, MortiseStr id, MortiseU8Sink out);
} MortiseRegistryTable;
#define MORTISE_REGISTRY_TABLE "registry"

typedef struct {
    const MortiseChange *data;
    size_t length;
} MortiseChangeSlice;

typedef struct {
    void *context;
    void (*write)(void *context, MortiseChangeSlice piece);
} MortiseChangeSink;

// Reads and edits a document.
typedef struct {
    // Returns the document that the user is editing.
    MortiseDocumentId (*active)(void);
    // For a play copy, returns the document that it was copied from. For any other open document, returns that
    // document. For a closed one, returns zero.
    MortiseDocumentId (*original)(MortiseDocumentId document);
    // Returns how many entities the document has.
    uint64_t (*count)(MortiseDocumentId document);
    // Reads an entity's place in the hierarchy. Fails if there is no such entity.
    MortiseStatus (*node)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseNode *out);
    // Reads an entity's name, as UTF-8.
    MortiseStatus (*name)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseU8Sink out);
    // Lists the children of `parent` in order. With `deep`, lists all its descendants in hierarchy order.
    MortiseStatus (*children)(MortiseDocumentId document, const MortiseEntityId *parent, bool deep, MortiseEntityIdSink out);
    // Finds the first entity in hierarchy order that has this name. Fails if there is none.
    MortiseStatus (*find)(MortiseDocumentId document, MortiseStr name, MortiseEntityId *out);
    // Lists the entities that have this component, in no particular order.
    MortiseStatus (*with)(MortiseDocumentId document, MortiseStr component, MortiseEntityIdSink out);
    // Creates an entity as the last child of `parent`. It gets every essential component.
    MortiseStatus (*spawn)(MortiseDocumentId document, MortiseStr name, const MortiseEntityId *parent, MortiseEntityId *out);
    // Deletes an entity and its descendants.
    MortiseStatus (*destroy)(MortiseDocumentId document, const MortiseEntityId *entity);
    // Renames an entity.
    MortiseStatus (*set_name)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr name);
    // Sets an entity's own active flag.
    MortiseStatus (*set_active)(MortiseDocumentId document, const MortiseEntityId *entity, bool active);
    // Moves an entity under `parent`. It goes before the sibling `before`, or last if that is zero. With
    // `keep_pose`, the `reparent` extensions run first. Fails if the move would make a cycle.
    MortiseStatus (*place)(MortiseDocumentId document, const MortiseEntityId *entity, const MortiseEntityId *parent, const MortiseEntityId *before, bool keep_pose);
    // Reads the `ComponentInfo` record of a type that a loaded plugin has registered.
    MortiseStatus (*schema)(MortiseStr component, MortiseU8Sink out);
    // Lists an entity's components, including unclaimed ones, as a list of `Attached` records.
    MortiseStatus (*components)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseU8Sink out);
    // Returns whether the entity has the component. If `enabled` is true, the component must also be enabled.
    bool (*has)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component, bool enabled);
    // Reads a component's fields as a struct value. Unclaimed values are left out.
    MortiseStatus (*get)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component, MortiseU8Sink out);
    // Adds a component, and the components that it requires. Fields that `fields` leaves out take their defaults.
    MortiseStatus (*add)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component, MortiseU8Slice fields);
    // Changes the fields of a component that `fields` names.
    MortiseStatus (*set)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component, MortiseU8Slice fields);
    // Removes a component. Fails if it is essential, or if another component requires it.
    MortiseStatus (*remove)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component);
    // Enables or disables a component.
    MortiseStatus (*set_enabled)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component, bool enabled);
    // Discards one of a component's unclaimed values, or all of them if `key` is empty.
    MortiseStatus (*discard)(MortiseDocumentId document, const MortiseEntityId *entity, MortiseStr component, MortiseStr key);
    // Writes these entities and their descendants to the sink, as the text of a scene file.
    MortiseStatus (*copy)(MortiseDocumentId document, MortiseEntityIdSlice entities, MortiseU8Sink out);
    // Adds the entities from the text of a scene file under `parent`, with new ids. The sink receives their roots.
    MortiseStatus (*paste)(MortiseDocumentId document, MortiseStr text, const MortiseEntityId *parent, MortiseEntityIdSink out);
    // Duplicates these entities and their descendants, and puts each copy next to its original. A reference from
    // one copied entity to another points to the copy.
    MortiseStatus (*duplicate)(MortiseDocumentId document, MortiseEntityIdSlice entities, MortiseEntityIdSink out);
    // Reads the changes since `cursor`, and moves the cursor past them. Start with a cursor of zero.
    MortiseStatus (*changes)(MortiseDocumentId document, uint64_t *cursor, MortiseChangeSink out);
} MortiseSceneTable;
#define MORTISE_SCENE_TABLE "scene"

// How a list of entities changes the selection.
typedef uint32_t MortiseSelectMode;
enum {
    // The entities become the whole selection.
    MORTISE_SELECT_MODE_REPLACE = 0,
    // The entities are added to the selection.
    MORTISE_SELECT_MODE_ADD = 1,
    // The entities are removed from the selection.
    MORTISE_SELECT_MODE_REMOVE = 2,
};

// Reads and changes a document's selection.
typedef struct {
    // Lists the selected entities, in the order in which they were selected.
    MortiseStatus (*get)(MortiseDocumentId document, MortiseEntityIdSink out);
    // Returns whether this entity is selected.
    bool (*contains)(MortiseDocumentId document, const MortiseEntityId *entity);
    // Changes the selection. Fails if one of the entities does not exist.
    MortiseStatus (*select)(MortiseDocumentId document, MortiseEntityIdSlice entities, MortiseSelectMode mode);
    // Returns how many entities are selected.
    uint64_t (*count)(MortiseDocumentId document);
} MortiseSelectionTable;
#define MORTISE_SELECTION_TABLE "selection"

// Which input an area responds to, besides hovering.
typedef uint32_t MortiseSense;
enum {
    // Clicks.
    MORTISE_SENSE_CLICK = 1,
    // Drags.
    MORTISE_SENSE_DRAG = 2,
};

// Draws widgets.
typedef struct {
    // Draws text.
    MortiseResponse (*label)(MortiseStr text, MortiseTextStyle style);
    // Draws a button that is at least as large as `size`. `hint`, such as a shortcut, is shown at its right end.
    MortiseResponse (*button)(MortiseStr label, MortiseStr text, MortiseStr hint, MortiseTextStyle style, const MortisePoint *size);
    // Draws a check box followed by `text`.
    MortiseResponse (*checkbox)(MortiseStr label, MortiseStr text, bool *value, MortiseLook look);
    // Draws a text field. If the user changed the text, the new text goes into `out` as UTF-8.
    MortiseResponse (*text)(MortiseStr label, MortiseStr text, MortiseStr hint, MortiseLook look, float width, MortiseU8Sink out);
    // Draws a number field. The user can drag it, or type a number or arithmetic, also with a decimal comma. The
    // value stays finite.
    MortiseResponse (*number)(MortiseStr label, double *value, MortiseNumberStyle style);
    // Draws a swatch that opens a colour picker.
    MortiseResponse (*color)(MortiseStr label, MortiseRgba *value, MortiseLook look, float width);
    // Draws a dividing line.
    void (*separator)(void);
    // Reserves space for something that the plugin paints.
    MortiseResponse (*allocate)(MortiseStr label, const MortisePoint *size, MortiseSense sense);
    // Makes `rect` respond to input, on top of earlier widgets. It takes no space in the layout.
    MortiseResponse (*interact)(MortiseStr label, uint64_t id, MortiseRect rect, MortiseSense sense);
    // Gives a widget keyboard focus. With `select_all`, a text field also selects its text.
    void (*focus)(uint64_t widget, bool select_all);
} MortiseWidgetsTable;
#define MORTISE_WIDGETS_TABLE "ui.widgets"

#endif
