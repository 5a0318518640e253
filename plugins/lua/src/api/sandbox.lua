-- Takes from a game's scripts every way out, and makes the rest the same in every run.

local ranks, has_own_pairs = ...
local next, rawget, type = next, rawget, type
local sort, randomseed, raw_pairs = table.sort, math.randomseed, pairs

dofile, loadfile, load, warn, string.dump = nil, nil, nil, nil, nil

local collect = collectgarbage
function collectgarbage(option)
  if option == "count" then return collect(option) end
  return 0
end

function math.randomseed(seed, ...) return randomseed(seed or 0, ...) end
randomseed(0)

-- Lua's own order of keys depends on memory addresses.
local KINDS = { number = 1, string = 2, boolean = 3, userdata = 4 }
local function before(a, b)
  local kind, other = KINDS[type(a)] or 5, KINDS[type(b)] or 5
  if kind ~= other then return kind < other end
  if kind <= 2 then return a < b end
  if kind == 3 then return b and not a end
  return (ranks[a] or 0) < (ranks[b] or 0)
end

function pairs(object)
  if type(object) ~= "table" or has_own_pairs(object) then return raw_pairs(object) end
  local keys, count, ordered, texts = {}, 0, true, true
  for key in next, object do
    count = count + 1
    keys[count] = key
    ordered, texts = ordered and key == count, texts and type(key) == "string"
  end
  if not ordered then sort(keys, not texts and before or nil) end
  local index = 0
  return function()
    while index < count do
      index = index + 1
      local value = rawget(object, keys[index])
      if value ~= nil then return keys[index], value end
    end
  end, object, nil
end
