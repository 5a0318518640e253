---@meta
-- Mortise's Lua API, for the language server. The editor writes this file again when plugins change.

---@alias Point vec3|number[]

--- What a Script component's file returns, and what `self` is in its functions.
---@class Behaviour
---@field entity Entity
---@field properties? table<string, any>
---@field awake? fun(self: Behaviour)
---@field start? fun(self: Behaviour)
---@field update? fun(self: Behaviour, dt: number)
---@field destroy? fun(self: Behaviour)
---@field [string] any

---@class Entity
---@field id string
---@field name string
---@field active boolean
---@field exists boolean
---@field parent Entity?
---@field children Entity[]
---@field script Behaviour? # The `self` of its script, in a game.
---@field has fun(self: Entity, type: ComponentName): boolean
---@field remove fun(self: Entity, type: ComponentName)
---@field components fun(self: Entity): string[]
---@field is_enabled fun(self: Entity, type: ComponentName): boolean
---@field set_enabled fun(self: Entity, type: ComponentName, enabled: boolean)
---@field set_parent fun(self: Entity, parent: Entity?, keep_pose?: boolean)
---@field world_position fun(self: Entity): vec3
---@field forward fun(self: Entity): vec3
---@field look_at fun(self: Entity, point: Point)
---@field duplicate fun(self: Entity): Entity
---@field destroy fun(self: Entity)
local Entity = {}

---@class scene
---@field spawn fun(name: string, parent?: Entity): Entity
---@field instantiate fun(prefab: string, parent?: Entity): Entity
---@field find fun(name_or_id: string): Entity?
---@field roots fun(): Entity[]
---@field with fun(type: ComponentName): Entity[]
---@field count fun(): integer
---@field raycast fun(origin: Point, direction: Point): { entity: Entity, point: vec3, normal: vec3, distance: number }?
scene = {}

--- A material or another typed asset. Each `set` is an undo step.
---@class Asset
---@field path string
---@field get fun(self: Asset): table<string, any>
---@field set fun(self: Asset, fields: table<string, any>): Asset

--- Only for scripts that are run by hand.
---@class editor
---@field open fun(path: string)
---@field save fun(path?: string)
---@field import fun(path: string): Entity
---@field export fun(path: string)
---@field asset fun(path: string): Asset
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
---@field click fun(label: string)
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

---@alias PropertyOptions { min?: number, max?: number, step?: number, unit?: string, doc?: string }

---@class property
---@field number fun(default?: number, options?: PropertyOptions): number
---@field integer fun(default?: integer, options?: PropertyOptions): integer
---@field text fun(default?: string, options?: PropertyOptions): string
---@field entity fun(options?: PropertyOptions): Entity?
---@field asset fun(kind?: string, default?: string, options?: PropertyOptions): string
property = {}

--- Stands for nil inside a table.
---@type any
none = nil
