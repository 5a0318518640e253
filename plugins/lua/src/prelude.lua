-- The parts of the API that are written in Lua: vectors, colours, and errors as strings.
-- Returns what the Rust side needs of them.

local message_of = ...

--- A type whose values are tables with these keys, which can also be read and written by number.
local function tuple(name, keys)
  local meta, methods, size = { __name = name }, {}, #keys

  local function build(item)
    local value = {}
    for index, key in ipairs(keys) do value[key] = item(index, key) end
    return setmetatable(value, meta)
  end

  local function part(operand, index, key)
    if type(operand) == "number" then return operand end
    local number = type(operand) == "table" and #operand <= size and (operand[key] or operand[index])
    return number or error(("a %s cannot be combined with %s"):format(name, tostring(operand)), 5)
  end

  local function operator(combine)
    return function(a, b)
      return (build(function(index, key) return combine(part(a, index, key), part(b, index, key)) end))
    end
  end

  meta.__add = operator(function(a, b) return a + b end)
  meta.__sub = operator(function(a, b) return a - b end)
  meta.__mul = operator(function(a, b) return a * b end)
  meta.__div = operator(function(a, b) return a / b end)
  function meta.__unm(value) return 0 - value end
  function meta.__len() return size end
  function meta.__index(value, key) return methods[key] or keys[key] and rawget(value, keys[key]) end
  function meta.__newindex(value, key, number) rawset(value, keys[key] or key, number) end

  function meta.__eq(a, b)
    for _, key in ipairs(keys) do
      if a[key] ~= b[key] then return false end
    end
    return #a == #b
  end

  function meta.__tostring(value)
    local parts = {}
    for index, key in ipairs(keys) do parts[index] = ("%.9g"):format(value[key]) end
    return ("%s(%s)"):format(name, table.concat(parts, ", "))
  end

  function methods.dot(a, b)
    local sum = 0
    for _, product in ipairs(a * b) do sum = sum + product end
    return sum
  end
  function methods.length(value) return math.sqrt(value:dot(value)) end
  function methods.distance(a, b) return (a - b):length() end
  function methods.lerp(a, b, t) return a + (b - a) * t end
  function methods.normalized(value)
    local length = value:length()
    return value / (length > 0 and length or 1)
  end

  _G[name] = function(...)
    local numbers = { ... }
    return (build(function(index, key)
      local number = numbers[index] or (key == "a" and 1 or 0)
      return math.type(number) and number or error(("%s of a %s must be a number"):format(key, name), 4)
    end))
  end
  return meta, methods
end

local vec3_meta, vec3_methods = tuple("vec3", { "x", "y", "z" })
function vec3_methods.cross(a, b)
  return vec3(a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1])
end

-- A refused call reaches Lua as an opaque object. Scripts expect a string, as from any other error.
local function plain(ok, ...)
  if ok then return ok, ... end
  return ok, message_of((...))
end
local raw_pcall, raw_xpcall, raw_resume = pcall, xpcall, coroutine.resume
function pcall(...) return plain(raw_pcall(...)) end
function coroutine.resume(...) return plain(raw_resume(...)) end
function xpcall(body, handler, ...)
  return raw_xpcall(body, function(problem) return handler(message_of(problem)) end, ...)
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
  vec4 = tuple("vec4", { "x", "y", "z", "w" }),
  color = tuple("color", { "r", "g", "b", "a" }),
  entities = setmetatable({}, { __mode = "v" }),
  show = function(value) return show(value, 0) end,
}
