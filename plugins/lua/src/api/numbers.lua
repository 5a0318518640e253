-- An entity's `get`, `set`, `position`, `rotation` and `scale`. For each component type it writes functions that pass
-- only bare numbers to and from the editor. Each of those gives nil or false if the general way must be taken.

local general_get, general_set, describe, generation = ...
local error, getmetatable, ipairs, load, next, rawlen, setmetatable, tostring, type =
  error, getmetatable, ipairs, load, next, rawlen, setmetatable, tostring, type
local concat, format = table.concat, string.format

--- Joins what `make` gives for each of `count` variables, whose names begin after the one numbered `first`.
local function series(first, count, make)
  local parts = {}
  for part = 1, count do parts[part] = make("n" .. first + part, part) end
  return concat(parts, ", ")
end

local function itself(name) return name end

--- Source for one field: its variables, the expression that makes its value of them, and the statement that fills them from
--- `value`.
local function field_source(field, index, first)
  if #field == 0 then return "n" .. first + 1, "n" .. first + 1, format("n%d = value", first + 1) end
  local names = series(first, #field, itself)
  local entries = series(first, #field, function(name, part) return field[part] .. " = " .. name end)
  local by_key = series(first, #field, function(_, part) return format("value.%s or false", field[part]) end)
  local in_order = series(first, #field, function(_, part) return format("value[%d] or false", part) end)
  local fill = format([[
    if getmetatable(value) == %q then %s = %s
    elseif type(value) == "table" and rawlen(value) == %d and next(value, %d) == nil then %s = %s
    else return false end]], field.meta.__metatable, names, by_key, #field, #field, names, in_order)
  return names, format("setmetatable({ %s }, meta%d)", entries, index), fill
end

local FIELD = [[
  local meta%d = fields[%d].meta
  readers[%q] = function(entity) local %s = read(entity, %d, %d) return n%d and %s end
  writers[%q] = function(entity, value) local %s %s return value ~= nil and write(entity, %d, %s) end
]]

local WHOLE = [[
  local fields, getmetatable, next, rawlen, setmetatable, type = ...
  local read, write, readers, writers = fields.read, fields.write, {}, {}
  %s
  local function get(entity) local %s = read(entity, 0, %d) return n1 and { %s } end
  local function set(entity, given)
    local unused, value, %s = 0
    for _ in next, given do unused = unused + 1 end
    %s
    return unused == 0 and write(entity, 0, %s)
  end
  return { get = fields.is_whole and get, set = set, readers = readers, writers = writers }
]]

local function compile(fields)
  if #fields == 0 then return { readers = {}, writers = {} } end
  local own, entries, fills, first = {}, {}, {}, 0
  for index, field in ipairs(fields) do
    local name, count = field.name, #field > 0 and #field or 1
    local names, made, fill = field_source(field, index, first)
    own[index] = format(FIELD, index, index, name, names, first, count, first + 1, made, name, names, fill, first, names)
    entries[index] = format("[%q] = %s", name, made)
    fills[index] = format("value = given[%q] if value ~= nil then unused = unused - 1 %s end", name, fill)
    first = first + count
  end
  local all = series(0, first, itself)
  local source = format(WHOLE, concat(own), all, first, concat(entries, ", "), all, concat(fills, "\n"), all)
  return load(source, "=[mortise]")(fields, getmetatable, next, rawlen, setmetatable, type)
end

--- The functions of each type, by the name that a script has used for it.
local known, UNKNOWN = {}, compile({})

--- Makes a type's functions, unless those that it has are still good.
local function learn(name)
  if known[name] and known[name].generation == generation() then return known[name] end
  local fields = describe(name)
  if not fields then return UNKNOWN end
  known[name] = compile(fields)
  known[name].generation = fields.generation
  return known[name]
end

local methods = {}

function methods.get(entity, name, index)
  local get = index == nil and type(entity) == "userdata" and (known[name] or learn(name)).get
  local copy = get and get(entity)
  if copy then return copy end
  learn(name)
  return (general_get(entity, name, index))
end

function methods.set(entity, name, fields, index)
  local set = index == nil and type(entity) == "userdata" and type(fields) == "table" and (known[name] or learn(name)).set
  if set and set(entity, fields) then return entity end
  learn(name)
  return (general_set(entity, name, fields, index))
end

local POSE = { position = true, rotation = true, scale = true }

local function index(entity, key)
  if POSE[key] then
    local read = (known.Transform or learn("Transform")).readers[key]
    local value = read and read(entity)
    if value then return value end
    local pose = methods.get(entity, "Transform")
    return pose and pose[key]
  end
  return methods[key] or error(format("attempt to get an unknown field '%s'", tostring(key)), 2)
end

local function new_index(entity, key, value)
  if not POSE[key] then error(format("attempt to set an unknown field '%s'", tostring(key)), 3) end
  local write = (known.Transform or learn("Transform")).writers[key]
  if not (write and write(entity, value)) then methods.set(entity, "Transform", { [key] = value }) end
end

return index, new_index
