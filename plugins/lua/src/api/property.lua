-- The `property` table, which describes a field whose default does not say all about it.

property = {}
for _, kind in ipairs({ "number", "integer", "text" }) do
  property[kind] = function(default, options) return { __kind = kind, default = default, options = options } end
end
function property.entity(options) return { __kind = "entity", options = options } end
function property.asset(kind, default, options)
  return { __kind = "asset", asset = kind, default = default, options = options }
end
