-- Builds what the game spawns.

local things = { CRATE_REACH = 0.8 }

local FALL_SECONDS, FALL_HEIGHT = 1.2, 9

--- A coin, which the native systems of the `motion` plugin turn and bob. A high one takes a hop.
function things.coin(parent, spot, high)
  local coin = scene.spawn(high and "High Coin" or "Coin", parent)
  local size = high and 0.62 or 0.48
  coin:set("Transform", {
    position = spot + vec3(0, high and 1.45 or 0.45, 0), rotation = { 90, 0, 0 }, scale = { size, 0.08, size },
  })
  coin:add("MeshRenderer", { mesh = "builtin:cylinder", materials = { "assets/materials/coin.material.ron" } })
  coin:add("motion.Spin", { speed = { 0, 200, 0 } })
  coin:add("motion.Bob", { reach = { 0, 0.08, 0 }, period = 1.2 })
end

--- A few pieces that fly apart.
function things.burst(parent, spot, tint, size)
  for index = 1, 8 do
    local angle, piece = index * math.pi / 4, scene.spawn("Piece", parent)
    piece:set("Transform", { position = spot, scale = vec3(1, 1, 1) * size })
    piece:add("MeshRenderer", { color = tint }):add("motion.Spin", { speed = { 400, 300, 0 } })
    local velocity = vec3(math.cos(angle) * 2, 2.5 + math.random() * 2, math.sin(angle) * 2)
    piece:add("Script", { script = "scripts/drift.lua", velocity = velocity, gravity = 12, seconds = 0.65 })
  end
end

--- A text that floats up.
function things.label(parent, spot, text, tint)
  local label = scene.spawn("Label", parent)
  label:set("Transform", { position = spot + vec3(0, 0.7, 0), rotation = { -40, 0, 0 } })
  label:add("Text", { text = text, size = 0.55, color = tint }):add("Script", { script = "scripts/drift.lua" })
end

--- A ring on the ground, and then a crate that lands in it and calls `on_crash`.
function things.crate(parent, spot, on_crash)
  local ring = scene.spawn("Warning", parent)
  local width = things.CRATE_REACH * 2
  ring:set("Transform", { position = spot + vec3(0, 0.12, 0), rotation = { -90, 0, 0 }, scale = { width, width, 1 } })
  ring:add("CircleRenderer", { color = { 1, 0.25, 0.2, 0.85 }, thickness = 0.16, fade = 0.03 })

  local crate = scene.spawn("Falling Crate", parent)
  crate:set("Transform", { position = spot + vec3(0, FALL_HEIGHT + 0.4, 0), scale = { 0.8, 0.8, 0.8 } })
  crate:add("MeshRenderer", { materials = { "assets/materials/crate.material.ron" } })
  crate:add("motion.Spin", { speed = { 70, 110, 0 } })
  local gravity = 2 * FALL_HEIGHT / FALL_SECONDS ^ 2
  crate:add("Script", { script = "scripts/drift.lua", velocity = vec3(), gravity = gravity, seconds = 10 })

  timer.after(FALL_SECONDS, function()
    if not crate.exists then return end
    ring:destroy()
    crate:destroy()
    things.burst(parent, spot + vec3(0, 0.2, 0), color(0.66, 0.45, 0.25), 0.24)
    on_crash(spot)
  end)
end

return things
