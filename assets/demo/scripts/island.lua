-- The shape of the island, as far as the game needs it: a disc with round obstacles.

local island = { RADIUS = 5.1 }

--- The radius of each entity that blocks the way.
local OBSTACLES = {
  Pavilion = 1.9, ["Pine 1"] = 0.5, ["Pine 2"] = 0.4, ["Pine 3"] = 0.45,
  Crate = 0.5, Sign = 0.55, ["Mirror Ball"] = 0.26, ["Glass Block"] = 0.38,
}

local function flat(point) return vec3(point.x, 0, point.z) end

--- The way out of the edge or an obstacle that a circle overlaps, and how deep it is in.
function island.overlap(point, radius)
  point = flat(point)
  if point:length() > island.RADIUS then return -point:normalized(), point:length() - island.RADIUS end
  for name, reach in pairs(OBSTACLES) do
    local obstacle = scene.find(name)
    local away = obstacle and point - flat(obstacle:world_position())
    if away and away:length() < reach + radius then return away:normalized(), reach + radius - away:length() end
  end
end

function island.is_water(point)
  local pond = scene.find("Pond")
  return pond and flat(point):distance(flat(pond:world_position())) < 1.2
end

--- The nearest point of the ground that is on the island.
function island.keep_on(point)
  point = flat(point)
  return point:length() > island.RADIUS and point:normalized() * island.RADIUS or point
end

--- A random place in the open, in sight of the camera and if possible away from these entities.
function island.free_spot(others)
  for try = 1, 200 do
    local spot = vec3(math.random() * 9.4 - 4.7, 0, math.random() * 7.2 - 2.5)
    local free = spot:length() < island.RADIUS - 0.4 and not island.overlap(spot, 0.5)
    for _, other in ipairs(others) do
      free = free and (try > 100 or spot:distance(flat(other:world_position())) > 1.6)
    end
    if free then return spot end
  end
  return vec3(0, 0, 1)
end

return island
