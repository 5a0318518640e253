-- Makes the standard library obey the limits. The hook cannot interrupt a function that is written
-- in C, so each one that could run long is paid for before it starts.

local charge, rehearse = ...
local error, getmetatable, rawget, select, tonumber, type = error, getmetatable, rawget, select, tonumber, type
local log, tointeger, pcall = math.log, math.tointeger, pcall

--- Work below this is not worth counting.
local LITTLE = 64

local function pay(work, bytes)
  if work > LITTLE then charge(work, bytes) end
end

--- A number that cannot wrap around. The library itself refuses what is not one.
local function amount(value) return (tonumber(value) or 0) + 0.0 end

local function length(text) return type(text) == "string" and #text or 32 end

local rep = string.rep
function string.rep(text, count, glue)
  local bytes = amount(count) * (length(text) + (glue and length(glue) or 0))
  pay(amount(count) / 8 + bytes / 64, bytes)
  return rep(text, count, glue)
end

local function start(from) return tointeger(tonumber(from) or 1) or 1 end

local find, match, gmatch, gsub = string.find, string.match, string.gmatch, string.gsub
function string.find(text, pattern, from, plain)
  rehearse(text, pattern, start(from), plain and "plain" or "find")
  return find(text, pattern, from, plain)
end
function string.match(text, pattern, from)
  rehearse(text, pattern, start(from), "match")
  return match(text, pattern, from)
end
function string.gmatch(text, pattern, from)
  rehearse(text, pattern, start(from), "gmatch")
  return gmatch(text, pattern, from)
end
function string.gsub(text, pattern, replacement, most)
  pay(rehearse(text, pattern, 1, "gsub") * length(replacement) / 32)
  return gsub(text, pattern, replacement, most)
end

-- A table can claim any length, and another each time that it is asked. So each is asked once.
local concat, move, sort = table.concat, table.move, table.sort
local function paid_move(from, first, last, ...)
  pay((amount(last) - amount(first)) / 8)
  return move(from, first, last, ...)
end
table.move = paid_move

function table.concat(list, glue, first, last)
  last = last or #list
  pay(amount(last) - amount(first))
  return concat(list, glue, first, last)
end

function table.insert(list, ...)
  local count, size, at, item = select("#", ...), #list, ...
  if count == 1 then
    list[size + 1] = at
    return
  end
  if count ~= 2 then error("wrong number of arguments to 'insert'", 2) end
  at = tointeger(at)
  if not at or at < 1 or at > size + 1 then error("bad argument #2 to 'insert' (position out of bounds)", 2) end
  paid_move(list, at, size, at + 1)
  list[at] = item
end

function table.remove(list, at)
  local size = #list
  at = tointeger(at or size)
  if not at or at ~= size and (at < 1 or at > size + 1) then
    error("bad argument #2 to 'remove' (position out of bounds)", 2)
  end
  local item = list[at]
  if at < size then
    paid_move(list, at + 1, size, at)
    at = size
  end
  list[at] = nil
  return item
end

function table.sort(list, before)
  local size = #list
  pay(amount(size) * log(amount(size) + 2, 2))
  if size > LITTLE then
    -- The hook can interrupt a comparison that is written in Lua.
    local given = before
    before = given and function(a, b) return given(a, b) end or function(a, b) return a < b end
  end
  if getmetatable(list) == nil then return sort(list, before) end
  local items = paid_move(list, 1, size, 1, {})
  sort(items, before)
  move(items, 1, size, 1, list)
end

-- Lua runs finalizers with hooks off.
local raw_setmetatable = setmetatable
function setmetatable(object, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then error("__gc cannot be used here", 2) end
  return raw_setmetatable(object, meta)
end

-- A coroutine that dies in the hook keeps hooks off, and would run its `__close` handlers so.
local function pass_on(ok, ...)
  if ok then return ... end
  error((...), 0)
end
for _, name in ipairs({ "create", "wrap" }) do
  local make = coroutine[name]
  coroutine[name] = function(body)
    if type(body) ~= "function" then error("a coroutine needs a function", 2) end
    return make(function(...) return pass_on(pcall(body, ...)) end)
  end
end
