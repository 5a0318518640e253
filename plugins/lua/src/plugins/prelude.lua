-- The parts of a plugin's API that are written in Lua: more kinds of field, and rectangles.

function property.value(default, options) return { __kind = "value", default = default, options = options } end
function property.choice(names, default, options)
  return { __kind = "choice", names = names, default = default, options = options }
end
for _, kind in ipairs({ "list", "map", "optional" }) do
  property[kind] = function(item, options) return { __kind = kind, item = item, options = options } end
end
function property.recursive(define, options)
  local itself = { __kind = "itself" }
  return { __kind = "recursive", itself = itself, item = define(itself), options = options }
end

function rect(corner, size)
  corner, size = vec2() + corner, vec2() + size
  return { min = corner, max = corner + size, size = size, center = corner + size / 2 }
end

setmetatable(icons, { __index = function(_, name) error("there is no icon " .. tostring(name), 2) end })

function os.exit() error("a plugin cannot end the editor with os.exit", 2) end
