-- Plays the demo by its keys alone.

local function hold(keys)
  for _, key in ipairs({ "W", "A", "S", "D", "Space" }) do (keys[key] and input.press or input.release)(key) end
  editor.step()
end

local function wait(seconds)
  for _ = 1, seconds * 60 do hold({}) end
end

--- Walks to a point on the ground, or until `is_done` says so.
local function walk(x, z, is_done, jumps)
  for _ = 1, 600 do
    if is_done and is_done() then return end
    local at = scene.find("Player").position
    local dx, dz = x - at.x, z - at.z
    if not is_done and math.abs(dx) < 0.15 and math.abs(dz) < 0.15 then return wait(0.2) end
    hold({ D = dx > 0.1, A = dx < -0.1, S = dz > 0.1, W = dz < -0.1, Space = jumps and time.frame % 20 == 0 })
  end
  error(("stuck at %s on the way to %s, %s"):format(scene.find("Player").position, x, z))
end

local function collect(name, jumps)
  local coin = scene.find(name)
  if coin then walk(coin:world_position().x, coin:world_position().z, function() return not coin.exists end, jumps) end
end

function island()
  wait(0.3)
  collect("Path Coin")
  collect("Pond Coin")
  collect("Tree Coin")
  walk(0.9, 0)
  collect("Crate Coin")
  collect("High Coin", true)
  walk(-0.5, 0.3)
  walk(-1.3, -2.4, function() return game.scene() ~= "scenes/main.scene.ron" end)
end

function open_gate()
  local crate, plate = scene.find("Crate"), scene.find("Plate")
  walk(crate.position.x + 1.2, crate.position.z + 1.2)
  walk(crate.position.x + 1.2, crate.position.z)
  walk(plate.position.x, crate.position.z, function() return crate.position.x < plate.position.x + 0.4 end)
  walk(0, 0)
  wait(1)
end

function treasure()
  walk(0, -4.2)
  collect("Left Coin")
  collect("Right Coin")
  collect("Treasure")
end
