---@meta
-- Mortise's Lua API, for the language server. The editor writes this file again when plugins change.

---@alias Point vec3|number[]
---@alias Hit { entity: Entity, point: vec3, normal: vec3, distance: number }
---@alias Place string|vec2|number[] # A widget's label, or a point in the window.
---@alias Held { button?: "left"|"right"|"middle", ctrl?: boolean, shift?: boolean, alt?: boolean }

--- What a Script component's file returns, and what `self` is in its functions.
---@class Behaviour
---@field entity Entity
---@field properties? table<string, any>
---@field awake? fun(self: Behaviour)
---@field start? fun(self: Behaviour)
---@field update? fun(self: Behaviour, dt: number)
---@field destroy? fun(self: Behaviour)
---@field collision? fun(self: Behaviour, other: Entity)
---@field trigger_enter? fun(self: Behaviour, other: Entity)
---@field trigger_exit? fun(self: Behaviour, other: Entity)
---@field click? fun(self: Behaviour)
---@field [string] any

---@class Entity
---@field id string
---@field name string
---@field active boolean
---@field exists boolean
---@field parent Entity?
---@field children Entity[]
---@field position vec3
---@field rotation vec3 # In degrees.
---@field scale vec3
---@field script Behaviour? # The `self` of its first script, in a game.
---@field scripts Behaviour[]
---@field all fun(self: Entity, type: ComponentName): table[]
---@field has fun(self: Entity, type: ComponentName): boolean
---@field remove fun(self: Entity, type: ComponentName, index?: integer)
---@field components fun(self: Entity): string[]
---@field is_enabled fun(self: Entity, type: ComponentName, index?: integer): boolean
---@field set_enabled fun(self: Entity, type: ComponentName, enabled: boolean, index?: integer)
---@field set_parent fun(self: Entity, parent: Entity?, keep_pose?: boolean)
---@field world_position fun(self: Entity): vec3
---@field set_world_position fun(self: Entity, point: Point)
---@field to_world fun(self: Entity, point: Point): vec3
---@field to_local fun(self: Entity, point: Point): vec3
---@field bounds fun(self: Entity): { min: vec3, max: vec3 }?
---@field forward fun(self: Entity): vec3
---@field look_at fun(self: Entity, point: Point)
---@field duplicate fun(self: Entity): Entity
---@field destroy fun(self: Entity)
local Entity = {}

---@class scene
---@field spawn fun(name: string, parent?: Entity): Entity
---@field instantiate fun(prefab: string, parent?: Entity): Entity
---@field load fun(path: string)
---@field find fun(name_or_id: string): Entity?
---@field roots fun(): Entity[]
---@field with fun(type: ComponentName): Entity[]
---@field count fun(): integer
---@field raycast fun(origin: Point, direction: Point): Hit?
scene = {}

--- A material or another typed asset. Each `set` is an undo step.
---@class Asset
---@field path string
---@field get fun(self: Asset): table<string, any>
---@field set fun(self: Asset, fields: table<string, any>): Asset

--- Only for plugins, and for scripts that are run by hand.
---@class editor
---@field open fun(path: string)
---@field save fun(path?: string)
---@field import fun(path: string): Entity
---@field export fun(path: string, exporter?: string)
---@field asset fun(path: string): Asset
---@field assets fun(kind?: string): string[]
---@field create_asset fun(path: string, fields?: table): Asset
---@field read_asset fun(path: string, kind: string): any
---@field asset_file fun(path: string): string
---@field write_file fun(path: string, text: string)
---@field project fun(): string?
---@field run_later fun(command: string)
---@field show_panel fun(id: string)
---@field use_tool fun(id?: string)
---@field clipboard fun(): string
---@field set_clipboard fun(text: string)
---@field progress fun(done?: number)
---@field create_prefab fun(entity: Entity, path: string)
---@field select fun(entities?: Entity|Entity[])
---@field selection fun(): Entity[]
---@field undo fun(): boolean
---@field redo fun(): boolean
---@field transaction fun(label: string, body: function): ...
---@field run fun(command: string, ...): any
---@field load_plugin fun(library: string): string
---@field now fun(): number
---@field play fun()
---@field pause fun()
---@field step fun(dt?: number)
---@field stop fun()
---@field click fun(at: Place, with?: Held)
---@field right_click fun(at: Place)
---@field double_click fun(at: Place)
---@field hover fun(at: Place)
---@field drag fun(from: Place, to: Place, with?: Held)
---@field scroll fun(at: Place, amount: number, with?: Held)
---@field corners fun(label: string): vec2, vec2
---@field on_screen fun(point: Point): vec2?
---@field type fun(label: string, text: string)
---@field press fun(keys: string)
---@field sees fun(label: string): boolean
editor = {}

---@class time
---@field delta number # Seconds since the last update.
---@field elapsed number # Seconds since play began.
---@field frame integer # The number of this update.
time = {}

---@class input
---@field down fun(key: Key): boolean
---@field pressed fun(key: Key): boolean
---@field released fun(key: Key): boolean
---@field strength fun(key: Key): number
---@field axis fun(negative: Key, positive: Key): number
---@field capture_mouse fun(captured: boolean)
---@field pointer fun(): vec2
---@field pointer_delta fun(): vec2
---@field scroll fun(): number
---@field press fun(key: Key) # Only for scripts that are run by hand.
---@field release fun(key: Key) # Only for scripts that are run by hand.
---@field move_pointer fun(place: vec2|number[], scroll?: number) # Only for scripts that are run by hand.
input = {}

---@class Timer
---@field pending boolean
---@field cancel fun(self: Timer)

---@class timer
---@field after fun(seconds: number, action: fun(self: Behaviour)): Timer
---@field every fun(seconds: number, action: fun(self: Behaviour)): Timer
timer = {}

---@class draw
---@field line fun(from: Point, to: Point, color?: color|number[], seconds?: number)
---@field circle fun(center: Point, radius: number, color?: color|number[], seconds?: number, normal?: Point)
draw = {}

---@class log
---@field info fun(...)
---@field warn fun(...)
---@field error fun(...)
log = {}

---@alias PropertyOptions { min?: number, max?: number, step?: number, unit?: string, doc?: string, was?: string|string[], default?: any, hidden?: boolean, read_only?: boolean, live?: boolean, multiline?: boolean, editor?: string, show_if?: table }

---@class property
---@field number fun(default?: number, options?: PropertyOptions): number
---@field integer fun(default?: integer, options?: PropertyOptions): integer
---@field text fun(default?: string, options?: PropertyOptions): string
---@field entity fun(options?: PropertyOptions): Entity?
---@field asset fun(kind?: string, default?: string, options?: PropertyOptions): string
---@field value fun(default: any, options?: PropertyOptions): any # Only in plugins, as are those below.
---@field choice fun(names: string[], default?: string, options?: PropertyOptions): string
---@field list fun(item: any, options?: PropertyOptions): any[]
---@field map fun(item: any, options?: PropertyOptions): table<string, any>
---@field optional fun(item: any, options?: PropertyOptions): any
---@field recursive fun(define: (fun(itself: table): table), options?: PropertyOptions): table
property = {}

--- Stands for nil inside a table.
---@type any
none = nil
