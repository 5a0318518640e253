-- The parts of the API that are written in Lua: vectors, colours, and errors as strings.
-- Returns what the Rust side needs of them.

--- Gives a caught error as scripts should see it, or raises it again if it must not be caught.
local caught = ...

-- The source of a type whose values are tables with some keys, which can also be read and written by
-- number. `<<text|glue>>` is the text once for each key, with the key for `@`: loops would be slow.
local TUPLE = [=[
local name, keys = ...
-- Scripts are not given the metatable, in which they could put a finalizer.
local meta, methods, size = { __name = name, __metatable = name }, {}, #keys
local getmetatable, setmetatable, type, sqrt = getmetatable, setmetatable, type, math.sqrt

-- The constructor and the four operators are reached through `arithmetic.rs`, which handles the usual cases.
-- So their errors are one level further from the script than those of a method.
local METHOD, OPERATOR = 3, 4

local function own(operand, level)
  if getmetatable(operand) == name then return operand end
  if type(operand) == "number" then return { <<@ = operand|, >> } end
  local value = {}
  for index, key in ipairs(keys) do
    value[key] = type(operand) == "table" and #operand <= size and (operand[key] or operand[index])
      or error(("a %s cannot be combined with %s"):format(name, tostring(operand)), level)
  end
  return value
end

function meta.__add(a, b)
  a, b = own(a, OPERATOR), own(b, OPERATOR)
  return setmetatable({ <<@ = a.@ + b.@|, >> }, meta)
end
function meta.__sub(a, b)
  a, b = own(a, OPERATOR), own(b, OPERATOR)
  return setmetatable({ <<@ = a.@ - b.@|, >> }, meta)
end
function meta.__mul(a, b)
  a, b = own(a, OPERATOR), own(b, OPERATOR)
  return setmetatable({ <<@ = a.@ * b.@|, >> }, meta)
end
function meta.__div(a, b)
  a, b = own(a, OPERATOR), own(b, OPERATOR)
  return setmetatable({ <<@ = a.@ / b.@|, >> }, meta)
end
function meta.__unm(a) return setmetatable({ <<@ = 0 - a.@|, >> }, meta) end
function meta.__eq(a, b) return <<a.@ == b.@| and >> and #a == #b end
function meta.__len() return size end
function meta.__index(value, key) return methods[key] or keys[key] and rawget(value, keys[key]) end
function meta.__newindex(value, key, number) rawset(value, keys[key] or key, number) end
function meta.__tostring(a) return ("%s(<<%.9g|, >>)"):format(name, <<a.@|, >>) end

function methods.dot(a, b)
  b = own(b, METHOD)
  return <<a.@ * b.@| + >>
end
function methods.length(a) return sqrt(<<a.@ * a.@| + >>) end
function methods.distance(a, b)
  b = own(b, METHOD)
  return sqrt(<<(a.@ - b.@) ^ 2| + >>)
end
function methods.lerp(a, b, t) return a + (own(b, METHOD) - a) * own(t, METHOD) end
function methods.normalized(a)
  local length = a:length()
  return a / (length > 0 and length or 1)
end

local function default(given, key)
  if given == nil then return key == "a" and 1 or 0 end
  error(("%s of a %s must be a number"):format(key, name), OPERATOR)
end
_G[name] = function(<<@|, >>)
  <<if type(@) ~= "number" then @ = default(@, "@") end| >>
  return setmetatable({ <<@ = @|, >> }, meta)
end
return meta, methods
]=]

local function tuple(name, keys)
  local source = TUPLE:gsub("<<(.-)|(.-)>>", function(text, glue)
    local parts = {}
    for index, key in ipairs(keys) do parts[index] = text:gsub("@", key) end
    return table.concat(parts, glue)
  end)
  return assert(load(source, "=[mortise]"))(name, keys)
end

-- A value with no declared type cannot tell a colour from a vec4, so each answers to the other's keys too.
local AXES = { "x", "y", "z", "w", r = "x", g = "y", b = "z", a = "w" }
local CHANNELS = { "r", "g", "b", "a", x = "r", y = "g", z = "b", w = "a" }

local vec3_meta, vec3_methods = tuple("vec3", { "x", "y", "z" })
function vec3_methods.cross(a, b)
  local x, y, z = b.x or b[1], b.y or b[2], b.z or b[3]
  return vec3(a.y * z - a.z * y, a.z * x - a.x * z, a.x * y - a.y * x)
end

-- A refused call reaches Lua as an opaque object. Scripts expect a string, as from any other error.
local function plain(ok, ...)
  if ok then return ok, ... end
  return ok, caught((...))
end
local raw_pcall, raw_xpcall, raw_resume, raw_close = pcall, xpcall, coroutine.resume, coroutine.close
function pcall(...) return plain(raw_pcall(...)) end
function coroutine.resume(...) return plain(raw_resume(...)) end
function coroutine.close(...) return plain(raw_close(...)) end
function xpcall(body, handler, ...)
  return plain(raw_xpcall(body, function(problem)
    -- When a limit is reached the handler would run with the limits off, so it is left out.
    local catchable, message = raw_pcall(caught, problem)
    if catchable then return handler(message) end
    return problem
  end, ...))
end

--- A value as the prompt shows it, with tables opened a few levels deep.
local function show(value, depth)
  if type(value) == "string" and depth > 0 then return ("%q"):format(value) end
  if type(value) ~= "table" or getmetatable(value) then return tostring(value) end
  if depth > 3 then return "{...}" end
  local items, fields = {}, {}
  for index, item in ipairs(value) do items[index] = show(item, depth + 1) end
  for key, item in pairs(value) do
    if not items[key] then
      local name = type(key) == "string" and key or "[" .. tostring(key) .. "]"
      fields[#fields + 1] = name .. " = " .. show(item, depth + 1)
    end
  end
  table.sort(fields)
  table.move(fields, 1, #fields, #items + 1, items)
  return #items == 0 and "{}" or "{ " .. table.concat(items, ", ") .. " }"
end

return {
  vec2 = tuple("vec2", { "x", "y" }),
  vec3 = vec3_meta,
  vec4 = tuple("vec4", AXES),
  color = tuple("color", CHANNELS),
  entities = setmetatable({}, { __mode = "v" }),
  ranks = setmetatable({}, { __mode = "k" }),
  show = function(value) return show(value, 0) end,
}
