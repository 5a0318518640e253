-- Builds fences. Choose the Fence tool, click along the ground, and press Enter.
-- Afterward you can drag the corners, or change the spacing and the height in the Inspector.

local MOST_POSTS = 2000

plugin.component("Fence", {
  spacing = property.number(1.5, { min = 0.2, max = 10, unit = "m", doc = "The widest gap between two posts." }),
  height = property.number(1, { min = 0.1, max = 10, unit = "m" }),
  tint = color(0.55, 0.38, 0.24),
  corners = property.list(vec3(), { doc = "Measured from the fence's own position." }),
}, { icon = icons.STRAIGHTEN, doc = "Posts and rails along a line. Its children are made again when it changes." })

local drawing = plugin.state("Drawing", { fence = property.entity() })

--- The boxes that make up a fence, each with its name and pose.
local function boxes(fence)
  local all = {}
  local function post(at)
    all[#all + 1] = { "Post", position = at + vec3(0, fence.height / 2, 0), scale = vec3(0.14, fence.height, 0.14) }
  end
  for index, to in ipairs(fence.corners) do
    local from = fence.corners[index - 1] or to
    local along, length = to - from, from:distance(to)
    local gaps = math.min(math.ceil(length / math.max(fence.spacing, 0.01)), MOST_POSTS)
    for gap = 1, math.max(gaps, 1) do post(from:lerp(to, gap / math.max(gaps, 1))) end
    for _, level in ipairs(gaps > 0 and { 0.4, 0.8 } or {}) do
      local turn = vec3(math.deg(math.asin(-along.y / length)), math.deg(math.atan(along.x, along.z)), 0)
      local middle = from:lerp(to, 0.5) + vec3(0, fence.height * level, 0)
      all[#all + 1] = { "Rail", position = middle, rotation = turn, scale = vec3(0.05, 0.1, length) }
    end
  end
  return all
end

--- Makes the entity's posts and rails match its fence. Its other children stay.
local function rebuild(entity)
  local fence, spare = entity:get("fence.Fence"), { Post = {}, Rail = {} }
  for _, child in ipairs(entity.children) do table.insert(spare[child.name] or {}, child) end
  for _, box in ipairs(boxes(fence)) do
    local part = table.remove(spare[box[1]], 1) or scene.spawn(box[1], entity):add("MeshRenderer")
    part:set("Transform", { position = box.position, rotation = box.rotation or vec3(), scale = box.scale })
    part:set("MeshRenderer", { mesh = "builtin:cube", color = fence.tint })
  end
  for _, parts in pairs(spare) do
    for _, part in ipairs(parts) do part:destroy() end
  end
end

-- The rebuild joins the undo step of the edit that caused it, so undo takes both back.
plugin.listener(function(event)
  local is_edit = event.kind == "component_changed" and event.component == "fence.Fence" and not event.undoing
  if is_edit and event.entity:has("fence.Fence") then rebuild(event.entity) end
end)

plugin.tool("Fence", { icon = icons.STRAIGHTEN }, function(ui, viewport)
  local entity = drawing.fence
  if entity and (not entity:has("fence.Fence") or ui:take_key("Enter")) then entity, drawing.fence = nil, nil end
  local hit = viewport:surface({ entity })
  local point, grab = hit and hit.point or viewport:on_plane(), viewport:grab()
  if not point or grab == "idle" then return end

  viewport:circle(point, 0.25)
  local corners = entity and entity:get("fence.Fence").corners or {}
  if #corners > 0 then viewport:line({ entity:to_world(corners[#corners]), point }) end
  if grab ~= "pressed" then return end

  editor.transaction("Draw Fence", function()
    if not entity then
      entity = scene.spawn("Fence"):add("fence.Fence")
      entity.position, drawing.fence = point, entity
      editor.select(entity)
    end
    corners[#corners + 1] = entity:to_local(point)
    entity:set("fence.Fence", { corners = corners })
  end)
end)

plugin.overlay(function(_, viewport)
  local entity = editor.selection()[1]
  local fence = entity and entity:get("fence.Fence")
  for index, corner in ipairs(fence and fence.corners or {}) do
    local moved, grab = viewport:point_handle(index, entity:to_world(corner))
    if grab == "dragged" then
      fence.corners[index] = entity:to_local(moved)
      entity:set("fence.Fence", { corners = fence.corners })
    end
  end
end)
